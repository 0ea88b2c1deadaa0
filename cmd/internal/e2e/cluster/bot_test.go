//go:build unix

package cluster_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

// retryPace keeps an audit's several requests within the limits.
const retryPace = 150 * time.Millisecond

// bot plays a routine as a client would: it tries again after `unavailable`, and goes to another node if its own hangs up.
// It also waits for an opponent whom a fault has taken offline. Any other refusal fails the test, as does a node that hangs up without cause.
type bot struct {
	rig.Routine
	kind    string
	cluster *cluster
	home    int // its first tab's node; each further tab is on the next
	rng     *rand.Rand
	hosts   map[*rig.Tab]*node
	retry   <-chan time.Time

	mu    sync.Mutex
	room  string
	moves []takenMove // in this round
}

type takenMove struct{ sent, answered time.Time }

// play begins and ends with an audit, and makes moves until enough is closed.
func (b *bot) play(ctx context.Context, l *rig.Ledger, enough <-chan struct{}) error {
	for i, c := range b.Tabs() {
		if home := b.cluster.node(b.home + i); b.hosts[c] != home {
			if err := c.Dial(ctx, home.URL); err != nil {
				return err
			}
			b.hosts[c] = home
		}
	}
	b.retry = time.Tick(retryPace)
	err := b.recover(ctx, l, nil)
	for pace := time.Tick(rig.BotPace); err == nil; <-pace {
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

func (b *bot) timedMove() error {
	sent := time.Now()
	taken, err := b.Move(b.rng)
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.room = b.RoomID(); taken {
		b.moves = append(b.moves, takenMove{sent, time.Now()})
	}
	return err
}

// recover gets over an error, which may be nil, and tries until an audit has gone through.
func (b *bot) recover(ctx context.Context, l *rig.Ledger, err error) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for ctx.Err() == nil {
		<-b.retry
		hungUp, unexcused := b.reconnect(ctx)
		_, refused := errors.AsType[*wire.Error](err)
		excused := err == nil || rig.RefusedAs(err, wire.ErrUnavailable) || (hungUp && !refused) || lostOpponent(err, l)
		if unexcused != nil || !excused {
			return errors.Join(err, unexcused)
		}
		if err = b.Audit(l); err == nil {
			return nil
		}
	}
	return errors.Join(err, ctx.Err())
}

// lostOpponent reports whether a challenge found nobody, as it should while the opponent's node is down or cut off.
func lostOpponent(err error, l *rig.Ledger) bool {
	l.Mu.Lock()
	defer l.Mu.Unlock()
	return l.Kills > 0 && rig.RefusedAs(err, wire.ErrNotAllowed) && strings.Contains(err.Error(), "is not online")
}

// reconnect finds another node for each tab that has lost its own.
func (b *bot) reconnect(ctx context.Context) (hungUp bool, _ error) {
	for _, c := range b.Tabs() {
		err := rig.Ping(c)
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
			b.hosts[c] = b.cluster.node(i)
			if err = c.Dial(ctx, b.hosts[c].URL); err != nil && i%3 == 2 {
				<-time.After(rig.BotPace)
			}
		}
	}
	return hungUp, nil
}

func (b *bot) currentRoom() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.room
}

// firstMoveAfter returns when the first move that was sent after a time was answered, or zero.
func (b *bot) firstMoveAfter(after time.Time) time.Time {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, move := range b.moves {
		if move.sent.After(after) {
			return move.answered
		}
	}
	return time.Time{}
}
