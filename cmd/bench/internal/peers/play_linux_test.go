//go:build peers

package peers

import (
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/drive"
	"github.com/throwdown-games/throwdown/cmd/bench/internal/proc"
)

// witness keeps a connection's newest view.
type witness struct {
	mu      sync.Mutex
	view    drive.View
	games   int // that it has seen begin
	failure error
	changed chan struct{}
}

func newWitness() *witness { return &witness{changed: make(chan struct{}, 1)} }

func (w *witness) Update(view *drive.View, _ int) {
	w.change(func() {
		if view.Playing && !w.view.Playing {
			w.games++
		}
		w.view = *view
		w.view.Boards = slices.Clone(view.Boards)
	})
}

func (w *witness) Failed(err error) { w.change(func() { w.failure = err }) }

func (w *witness) change(do func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	do()
	select {
	case w.changed <- struct{}{}:
	default:
	}
}

func (w *witness) await(t *testing.T, done func(drive.View) bool) (view drive.View, games int) {
	t.Helper()
	for limit := time.After(time.Minute); ; {
		w.mu.Lock()
		view, games = w.view, w.games
		failure := w.failure
		w.mu.Unlock()
		require.NoError(t, failure)
		if done(view) {
			return view, games
		}
		select {
		case <-w.changed:
		case <-limit:
			require.FailNow(t, "the view did not come", "%+v", view)
		}
	}
}

func isPlaying(view drive.View) bool { return view.Playing }

type table struct {
	room      string
	seats     []drive.Seat
	witnesses []*witness
}

func sit(t *testing.T, client drive.Client, url string, game drive.Game, seats int) (at table) {
	t.Helper()
	var observers []drive.Observer
	for range seats {
		w := newWitness()
		at.witnesses, observers = append(at.witnesses, w), append(observers, w)
	}
	var err error
	at.room, at.seats, err = client.Play(t.Context(), url, game, observers)
	require.NoError(t, err)
	for _, seat := range at.seats {
		t.Cleanup(func() { _ = seat.Close() })
	}
	return at
}

// turn has each seat send a move, waits for every answer, and returns how many games the last seat has seen.
func (at table) turn(t *testing.T, seq int, choose func(seat int, view drive.View) (name string, arg int)) (games int) {
	t.Helper()
	for i, w := range at.witnesses {
		view, _ := w.await(t, isPlaying)
		require.Equal(t, i, view.Seat)
		name, arg := choose(i, view)
		require.NoError(t, at.seats[i].Send(drive.Move{Seq: seq, Name: name, Arg: arg}))
	}
	for _, w := range at.witnesses {
		var view drive.View
		view, games = w.await(t, func(view drive.View) bool { return view.Ack >= seq })
		require.Equal(t, seq, view.Ack)
	}
	return games
}

func start(t *testing.T, spec proc.Spec) string {
	t.Helper()
	server, err := proc.Start(t.Context(), spec)
	require.NoError(t, err)
	t.Cleanup(func() {
		defer server.Stop()
		output, err := os.ReadFile(filepath.Join(server.Dir, "output.log"))
		require.NoError(t, err)
		assert.Empty(t, string(output), "the server complained")
	})
	return server.URL
}

func TestColyseusAnswersEveryMoveThroughLandingsAndNewGames(t *testing.T) {
	t.Parallel()
	for _, rate := range []string{"0", "5"} {
		t.Run("patch rate "+rate, func(t *testing.T) {
			t.Parallel()
			url := start(t, colyseusSpec("colyseus", "--patch-rate", rate, "--tick", "4"))
			for game, seats := range map[drive.Game]int{drive.Tetris: 1, drive.Battle: 8} {
				at := sit(t, colyseus{}, url, game, seats)
				for seq, games := 1, 0; games < 2 || seq < 300; seq++ { // beyond the one byte that is sent of a Seq
					games = at.turn(t, seq, func(seat int, view drive.View) (string, int) {
						return []string{"left", "left", "right", "down"}[seq%4], view.Boards[seat].Piece.N
					})
				}
			}

			match := sit(t, colyseus{}, url, drive.RPSLS, 2)
			for seq := 1; seq <= 9; seq++ {
				round := 1 + (seq-1)%3
				for _, w := range match.witnesses {
					w.await(t, func(view drive.View) bool { return view.Playing && view.Round == round })
				}
				match.turn(t, seq, func(seat int, _ drive.View) (string, int) { return []string{"rock", "lizard"}[seat], round })
			}

			arena := sit(t, colyseus{}, url, drive.Snake, 4)
			for seq := 1; seq <= 8; seq++ {
				arena.turn(t, seq, func(int, drive.View) (string, int) { return keys[seq%4], seq })
			}
		})
	}
}

func TestEachPeerShowsAMoveToASpectatorBesideAnIdleConnection(t *testing.T) {
	t.Parallel()
	for _, peer := range All {
		if !slices.Contains(peer.Workloads, "crowd") {
			continue
		}
		t.Run(peer.Name, func(t *testing.T) {
			t.Parallel()
			url, spectator := start(t, peer.Spec), newWitness()
			idle, err := peer.Client.Idle(t.Context(), url, spectator.Failed)
			require.NoError(t, err)
			defer idle.Close()
			at := sit(t, peer.Client, url, drive.Tetris, 1)
			watching, err := peer.Client.Watch(t.Context(), url, at.room, spectator)
			require.NoError(t, err)
			defer watching.Close()

			before, _ := spectator.await(t, isPlaying)
			at.turn(t, 1, func(int, drive.View) (string, int) { return "right", 1 })
			own, _ := at.witnesses[0].await(t, isPlaying)
			place := func(view drive.View) [2]int { return [2]int{view.Boards[0].Piece.N, view.Boards[0].Piece.X} }
			require.NotEqual(t, place(before), place(own))
			seen, _ := spectator.await(t, func(view drive.View) bool { return place(view) == place(own) })
			assert.Zero(t, seen.Ack)
		})
	}
}
