package embedding_test

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub"
	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

// ledger is a host that takes results unless it has been told how to fail.
type ledger struct {
	mu    sync.Mutex
	fail  func(context.Context) error
	calls int
	taken []hub.Result
}

func down(context.Context) error { return errors.New("the database is down") }

func (l *ledger) deliver(ctx context.Context, result hub.Result) error {
	l.mu.Lock()
	fail := l.fail
	l.calls++
	if fail == nil {
		l.taken = append(l.taken, result)
	}
	l.mu.Unlock()
	if fail == nil {
		return nil
	}
	return fail(ctx)
}

func (l *ledger) set(fail func(context.Context) error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.fail = fail
}

func (l *ledger) results() []hub.Result {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.taken)
}

func (l *ledger) winners() (seats []engine.Seat) {
	for _, result := range l.results() {
		seats = append(seats, result.Winner)
	}
	return seats
}

func withLedger(t *testing.T) (*Server, *ledger) {
	l := &ledger{}
	return NewServer(t, withLogin, func(c *hub.Config) { c.Deliver = l.deliver }), l
}

func deliveryScenario(t *testing.T, play func(t *testing.T, s *Server, l *ledger)) {
	t.Parallel()
	InBothModes(t, func(t *testing.T) {
		s, l := withLedger(t)
		play(t, s, l)
	})
}

func TestAResultIsRepeatedUntilTheHostTakesItAndThenNoMore(t *testing.T) {
	deliveryScenario(t, func(t *testing.T, s *Server, l *ledger) {
		ada, bo, room := startFinal(s, "final")
		l.set(func(context.Context) error { panic("a bug") })
		WinRounds(1, room, bo, ada)
		ended := time.Now().UTC()
		Pass(2 * time.Second)
		l.set(func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() })
		Pass(5 * time.Second)
		assert.Contains(t, s.Log.String(), "cannot deliver a result yet")
		assert.Positive(t, s.Metric("undelivered_results"))
		ada.OK(Name("Renamed"))
		l.set(nil)
		s.Restart()
		Pass(80 * time.Second)
		assert.Equal(t, []hub.Result{{
			Game: "rpsls", Room: room, Record: ada.Text(room, "record"), Key: "final", Ended: ended,
			Winner: "b", Ranks: map[engine.Seat]int{"a": 2, "b": 1}, Reason: "played", Users: map[engine.Seat]string{"a": "ada", "b": "bo"},
			Players: map[engine.Seat]engine.Player{"a": {ID: ada.ID, Name: "Ada"}, "b": {ID: bo.ID, Name: "Bo"}},
		}}, l.results())
		assert.Zero(t, s.Metric("undelivered_results"))
	})
}

func TestAResultThatNeverStoodIsNotDelivered(t *testing.T) {
	for name, fault := range map[string]Fault{"refused": {Keys: "room.", Fail: true}, "written but taken back": {Keys: "room.", Lie: true}} {
		t.Run(name, func(t *testing.T) {
			deliveryScenario(t, func(t *testing.T, s *Server, l *ledger) {
				ada, bo, room := startFinal(s, "final")
				bo.OK(Pick(room, 1, "lizard"))
				s.Disk.Set(fault)
				for range 40 { // through a scan of the store
					ada.Refused("unavailable", Pick(room, 1, "rock"))
					Pass(700 * time.Millisecond)
				}
				s.Disk.Set(Fault{})
				ada.OK(Pick(room, 1, "paper"))
				Pass(80 * time.Second)
				assert.Equal(t, []engine.Seat{"b"}, l.winners())
				assert.Zero(t, s.Metric("undelivered_results"))
			})
		})
	}
}

func TestResultsThatNobodyWasToldOfAreFoundAfterRematchesAndARestart(t *testing.T) {
	deliveryScenario(t, func(t *testing.T, s *Server, l *ledger) {
		ada, bo, room := s.Match()
		s.Disk.Set(Fault{Keys: "delivery.", OnlyReplacing: true, Fail: true})
		WinRounds(3, room, ada, bo)
		for range 2 {
			ada.OK(Start(room))
			bo.OK(Start(room))
			Settle()
			WinRounds(3, room, bo, ada)
		}
		s.Stop()
		require.Empty(t, l.results())
		s.Disk.Set(Fault{})
		s.Start()
		Pass(time.Minute)
		assert.ElementsMatch(t, []engine.Seat{"a", "b", "b"}, l.winners())
	})
}

func TestAnotherNodeDeliversForOneThatIsCutOff(t *testing.T) {
	t.Parallel()
	OnNodes(t, func(t *testing.T) {
		s, l := withLedger(t)
		ada, bo, room := startFinal(s, "final")
		l.set(down)
		WinRounds(1, room, ada, bo)
		Settle()
		s.Nodes.Node[0].Cut()
		l.set(nil)
		Pass(80 * time.Second)
		assert.Equal(t, []engine.Seat{"a"}, l.winners())
	})
}

func TestAResultOutlastsItsRecordWhileTheHostIsDown(t *testing.T) {
	l := &ledger{fail: down}
	OneMachineScenario(t, TakesLong, func(t *testing.T, s *Server) {
		ada, bo, room := startFinal(s, "final")
		WinRounds(1, room, ada, bo)
		ada.Close()
		bo.Close()
		Pass(3 * time.Hour)
		require.Empty(t, s.Stored("record."+bo.Text(room, "record")))
		l.set(nil)
		Pass(time.Minute)
		require.Len(t, l.results(), 1)
		assert.Equal(t, "ada", l.results()[0].Users["a"])
		assert.InDelta(t, 3*60, l.calls, 10, "about one call a minute")
	}, withLogin, Retention(time.Hour), func(c *hub.Config) { c.Deliver = l.deliver })
}

func TestResultsOutlastTheirRecordsInTheQueueForAHostThatHangs(t *testing.T) {
	const results = 80 // five minutes of attempts
	l := &ledger{fail: func(ctx context.Context) error {
		<-ctx.Done()
		return ctx.Err()
	}}
	OneMachineScenario(t, TakesLong, func(t *testing.T, s *Server) {
		for key := range results {
			room, err := hubOf(s, 0).StartMatch(t.Context(), final(strconv.Itoa(key)))
			require.NoError(t, err)
			require.NoError(t, hubOf(s, 0).EndRoom(t.Context(), room.ID))
		}
		Pass(6 * time.Minute)
		l.set(nil)
		Pass(2 * time.Minute)
		require.Len(t, l.results(), results)
		assert.Empty(t, s.Stored("record."+l.results()[0].Record))
	}, withLogin, Retention(2*time.Minute), func(c *hub.Config) { c.Deliver = l.deliver })
}
