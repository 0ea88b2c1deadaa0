package versus

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/drive"
	"github.com/throwdown-games/throwdown/cmd/bench/internal/proc"
)

const (
	dialers  = 16
	joinTime = 30 * time.Second
)

// stage is one server with a workload's connections, and the tally of what they get.
type stage struct {
	Contender
	server   *proc.Server
	emptyRSS int64
	players  []*seat

	mu       sync.Mutex
	conns    []io.Closer
	failures int
	failure  error // the first
	// Only moves that are sent while counting are timed, and only updates that come then are counted.
	counting       bool
	updates, bytes int
	answers, views []time.Duration
	// awaited is how many sights of a timed move are still to come, at players and spectators.
	awaited, watchers int
}

// seat is a player, and when it sent each move. A move that is not timed has the zero time.
type seat struct {
	drive.Player
	sent []time.Time
}

// setUp starts a server and connects the players, and then the spectators of the first, or the idle.
func setUp(ctx context.Context, c Contender, w load) (*stage, error) {
	server, err := proc.Start(ctx, c.Spec)
	if err != nil {
		return nil, err
	}
	s := &stage{Contender: c, server: server, watchers: w.watchers}
	pause(ctx, settleTime)
	s.emptyRSS = server.RSS()
	err = s.connect(ctx, w.players, s.play)
	if err == nil {
		err = errors.Join(s.connect(ctx, w.watchers, s.watch), s.connect(ctx, w.idlers, s.idle))
	}
	if err != nil {
		s.close()
		return nil, fmt.Errorf("connect to %s: %w", c.Name, err)
	}
	return s, nil
}

func (s *stage) connect(ctx context.Context, count int, join func(context.Context) (io.Closer, error)) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var begun atomic.Int64
	var group sync.WaitGroup
	for range dialers {
		group.Go(func() {
			for ctx.Err() == nil && begun.Add(1) <= int64(count) {
				joining, cancel := context.WithTimeout(ctx, joinTime)
				conn, err := join(joining)
				cancel()
				if err != nil {
					fail(err)
					return
				}
				s.locked(func() { s.conns = append(s.conns, conn) })
			}
		})
	}
	group.Wait()
	return context.Cause(ctx)
}

func (s *stage) play(ctx context.Context) (io.Closer, error) {
	p, seen, on := &seat{}, 0, s.events()
	on.Answered = func(move int) { s.locked(func() { s.sight(p, &seen, move, &s.answers) }) }
	if s.watchers == 0 {
		on.Update = func(bytes, _ int) { s.locked(func() { s.count(bytes) }) }
	}
	player, err := s.Driver.Play(ctx, s.server.URL, on)
	if err != nil {
		return nil, err
	}
	p.Player = player
	s.locked(func() { s.players = append(s.players, p) })
	return p, nil
}

func (s *stage) watch(ctx context.Context) (io.Closer, error) {
	p, seen, on := s.players[0], 0, s.events()
	on.Update = func(bytes, move int) {
		s.locked(func() {
			s.count(bytes)
			s.sight(p, &seen, move, &s.views)
		})
	}
	return s.Driver.Watch(ctx, s.server.URL, p.Room(), on)
}

func (s *stage) idle(ctx context.Context) (io.Closer, error) {
	return s.Driver.Idle(ctx, s.server.URL, s.events())
}

func (s *stage) events() drive.Events {
	return drive.Events{Answered: func(int) {}, Update: func(int, int) {}, Failed: s.fail}
}

func (s *stage) count(bytes int) {
	if s.counting {
		s.updates++
		s.bytes += bytes
	}
}

// sight times every move after seen up to move, so that merging updates hides no delay.
func (s *stage) sight(p *seat, seen *int, move int, delays *[]time.Duration) {
	for ; *seen < min(move, len(p.sent)); *seen++ {
		if sent := p.sent[*seen]; !sent.IsZero() {
			*delays = append(*delays, time.Since(sent))
			s.awaited--
		}
	}
}

func (s *stage) move(player int) {
	p := s.players[player]
	s.locked(func() {
		var sent time.Time
		if s.counting {
			sent = time.Now()
			s.awaited += 1 + s.watchers
		}
		p.sent = append(p.sent, sent)
	})
	if err := p.Move(len(p.sent)); err != nil {
		s.fail(err)
	}
}

func (s *stage) fail(err error) {
	s.locked(func() {
		if s.failures++; s.failure == nil {
			s.failure = err
		}
	})
}

func (s *stage) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func (s *stage) close() {
	for _, conn := range s.conns {
		_ = conn.Close()
	}
	s.server.Stop()
}
