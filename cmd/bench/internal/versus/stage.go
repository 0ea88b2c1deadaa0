package versus

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/drive"
	"github.com/throwdown-games/throwdown/cmd/bench/internal/proc"
)

const (
	dialers  = 128
	joinTime = 20 * time.Second
)

// stage is one server with a workload's connections, and the tally of what they get.
type stage struct {
	contender drive.Contender
	load      load
	server    *proc.Server
	emptyRSS  int64
	wheel     *wheel
	stop      func()

	mu         sync.Mutex
	tables     []table
	spectators []*spectator
	others     []io.Closer
	tally      tally
	resting    bool // nobody moves
}

type table struct {
	room    string
	players []*player
}

// tally holds the moves that were due in a window of time, and the messages that came in it.
type tally struct {
	from, to                        time.Duration
	moves, updates, bytes, landings int
	late                            int // the moves that the load itself held up
	answers                         []time.Duration
	failure                         error // the first
}

// SpecFor returns the server that a contender runs in a workload. Throwdown's snake is a program of its own.
func SpecFor(c drive.Contender, workload string) proc.Spec {
	if c.Name == Ours && workload == "snake" {
		return proc.Snake()
	}
	return c.Spec
}

// newStage starts a server, with no connections yet.
func newStage(ctx context.Context, c drive.Contender, w load) (*stage, error) {
	server, err := proc.Start(ctx, SpecFor(c, w.name))
	if err != nil {
		return nil, err
	}
	pause(ctx, settleTime)
	s := &stage{contender: c, load: w, server: server, emptyRSS: server.RSS(), wheel: newWheel(w.turn)}
	turning, stop := context.WithCancel(ctx)
	s.stop = stop
	go s.wheel.turn(turning)
	return s, nil
}

// fill begins the load's games, and then connects the first one's spectators, or the idle.
func (s *stage) fill(ctx context.Context) error {
	if err := s.connect(ctx, s.load.tables, s.load.ramp, s.play); err != nil {
		return err
	}
	if err := s.connect(ctx, s.load.watchers, 0, s.watch); err != nil {
		return err
	}
	return s.connect(ctx, s.load.idlers, 0, s.idle)
}

// connect spreads its joins evenly over a time, and with them the games' ticks and landings.
func (s *stage) connect(ctx context.Context, count int, over time.Duration, join func(ctx context.Context, i int) error) error {
	var failure atomic.Pointer[error]
	var begun atomic.Int64
	var group sync.WaitGroup
	start := clock()
	for range dialers {
		group.Go(func() {
			for i := int(begun.Add(1)) - 1; i < count && failure.Load() == nil && ctx.Err() == nil; i = int(begun.Add(1)) - 1 {
				pause(ctx, start+over*time.Duration(i)/time.Duration(count)-clock())
				joining, cancel := context.WithTimeout(ctx, joinTime)
				if err := join(joining, i); err != nil {
					failure.CompareAndSwap(nil, &err)
				}
				cancel()
			}
		})
	}
	group.Wait()
	if err := failure.Load(); err != nil {
		return fmt.Errorf("connect: %w", *err)
	}
	return ctx.Err()
}

func (s *stage) play(ctx context.Context, i int) error {
	var players []*player
	var observers []drive.Observer
	for seat := range s.load.seats {
		p := &player{stage: s, tactics: newTactics(s.load.game, uint64(i*s.load.seats+seat))} //nolint:gosec // not negative
		players, observers = append(players, p), append(observers, p)
	}
	room, seats, err := s.contender.Client.Play(ctx, s.server.URL, s.load.game, observers)
	if err != nil {
		return err
	}
	for seat, p := range players {
		p.seat = seats[seat]
		s.wheel.add(p)
	}
	s.locked(func() { s.tables = append(s.tables, table{room, players}) })
	return nil
}

func (s *stage) watch(ctx context.Context, _ int) error {
	watcher := &spectator{stage: s}
	conn, err := s.contender.Client.Watch(ctx, s.server.URL, s.tables[0].room, watcher)
	if err == nil {
		s.locked(func() { s.spectators, s.others = append(s.spectators, watcher), append(s.others, conn) })
	}
	return err
}

func (s *stage) idle(ctx context.Context, _ int) error {
	conn, err := s.contender.Client.Idle(ctx, s.server.URL, s.Failed)
	if err == nil {
		s.locked(func() { s.others = append(s.others, conn) })
	}
	return err
}

// shed closes all but the first tables.
func (s *stage) shed(keep int) {
	gone := map[*player]bool{}
	for _, t := range s.tables[keep:] {
		for _, p := range t.players {
			gone[p] = true
		}
	}
	s.wheel.remove(gone)
	for p := range gone {
		_ = p.seat.Close()
	}
	s.tables = s.tables[:keep]
}

func (s *stage) timed(at time.Duration) bool { return at >= s.tally.from && at < s.tally.to }

func (s *stage) count(now time.Duration, size int) {
	if s.timed(now) {
		s.tally.updates++
		s.tally.bytes += size
	}
}

// Failed implements [drive.Observer] for the players and spectators.
func (s *stage) Failed(err error) {
	s.locked(func() { s.tally.failure = cmp.Or(s.tally.failure, err) })
}

func (s *stage) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func (s *stage) close() {
	s.stop()
	s.server.Stop()
	s.shed(0)
	for _, conn := range s.others {
		_ = conn.Close()
	}
}
