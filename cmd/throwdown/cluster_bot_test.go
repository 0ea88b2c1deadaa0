//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
)

// botPace keeps within the limits on requests, and retryPace does so for an audit's several.
const botPace, retryPace = 60 * time.Millisecond, 150 * time.Millisecond

// rigBot plays a routine as a client would: it tries again after `unavailable`, and goes to another node if its own hangs up.
// It also waits for an opponent whom a fault has taken offline. Any other refusal fails the test, as does a node that hangs up without cause.
type rigBot struct {
	routine
	kind  string
	rig   *rig
	home  int // its first tab's node; each further tab is on the next
	rng   *rand.Rand
	hosts map[*tab]*rigNode
	retry <-chan time.Time

	mu    sync.Mutex
	room  string
	moves []takenMove // in this round
}

type takenMove struct{ sent, answered time.Time }

// play begins and ends with an audit, and makes moves until enough is closed.
func (b *rigBot) play(ctx context.Context, l *ledger, enough <-chan struct{}) error {
	for i, c := range b.tabs() {
		if home := b.rig.node(b.home + i); b.hosts[c] != home {
			if err := c.dial(ctx, home.url); err != nil {
				return err
			}
			b.hosts[c] = home
		}
	}
	b.retry = time.Tick(retryPace)
	err := b.recover(ctx, l, nil)
	for pace := time.Tick(botPace); err == nil; <-pace {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-enough:
			return b.recover(ctx, l, nil)
		default:
		}
		if err = b.timedMove(); err != nil {
			err = b.recover(ctx, l, err)
		}
	}
	return err
}

func (b *rigBot) timedMove() error {
	sent := time.Now()
	taken, err := b.move(b.rng)
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.room = b.roomID(); taken {
		b.moves = append(b.moves, takenMove{sent, time.Now()})
	}
	return err
}

// recover gets over an error, which may be nil, and tries until an audit has gone through.
func (b *rigBot) recover(ctx context.Context, l *ledger, err error) error {
	ctx, cancel := context.WithTimeout(ctx, rigPatience)
	defer cancel()
	for ctx.Err() == nil {
		<-b.retry
		hungUp, unexcused := b.reconnect(ctx)
		_, refused := errors.AsType[*wire.Error](err)
		excused := err == nil || refusedAs(err, wire.ErrUnavailable) || (hungUp && !refused) || lostOpponent(err, l)
		if unexcused != nil || !excused {
			return errors.Join(err, unexcused)
		}
		if err = b.audit(l); err == nil {
			return nil
		}
	}
	return errors.Join(err, ctx.Err())
}

// lostOpponent reports whether a challenge found nobody, as it should while the opponent's node is down or cut off.
func lostOpponent(err error, l *ledger) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.kills > 0 && refusedAs(err, wire.ErrNotAllowed) && strings.Contains(err.Error(), "is not online")
}

// reconnect finds another node for each tab that has lost its own.
func (b *rigBot) reconnect(ctx context.Context) (hungUp bool, _ error) {
	for _, c := range b.tabs() {
		err := ping(c)
		if err == nil {
			continue
		}
		if hungUp = true; !b.hosts[c].mayHangUp.Load() || errors.Is(err, context.DeadlineExceeded) {
			return true, fmt.Errorf("lost the connection to the healthy node %s: %w", b.hosts[c].name, err)
		}
		for i := b.rng.IntN(3); err != nil; i++ {
			if ctx.Err() != nil {
				return true, fmt.Errorf("no node takes a connection: %w", err)
			}
			b.hosts[c] = b.rig.node(i)
			if err = c.dial(ctx, b.hosts[c].url); err != nil && i%3 == 2 {
				<-time.After(botPace)
			}
		}
	}
	return hungUp, nil
}

func (b *rigBot) currentRoom() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.room
}

// firstMoveAfter returns when the first move that was sent after a time was answered, or zero.
func (b *rigBot) firstMoveAfter(after time.Time) time.Time {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, move := range b.moves {
		if move.sent.After(after) {
			return move.answered
		}
	}
	return time.Time{}
}
