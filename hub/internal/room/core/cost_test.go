package core_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/battle"
	"github.com/throwdown-games/throwdown/engine/rpsls"
	"github.com/throwdown-games/throwdown/engine/tetris"
	"github.com/throwdown-games/throwdown/hub/internal/op"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
)

// table is a running game with every seat watching, and a driver that costs nothing.
type table struct {
	room    *core.Room
	effects core.Effects
	now     time.Time
	players []string
	conns   []any
	moves   int
	over    bool
}

func newTable(tb testing.TB, rules engine.Game, seats int, options engine.Options) *table {
	config := &core.Config{Grace: grace, Random: rand.NewChaCha8([32]byte{})}
	t := &table{room: core.New(config), now: time.Unix(1e9, 0)}
	for i := range seats {
		t.players, t.conns = append(t.players, fmt.Sprint("player", i)), append(t.conns, i)
	}
	doc, err := core.Plan{Game: rules, Players: t.players, Options: options}.Document(config.Random, t.now)
	require.NoError(tb, err)
	game, err := core.Restore(doc, rules)
	require.NoError(tb, err)
	t.step(core.Loaded{Game: game, Tenure: 1})
	for seat := range seats {
		t.ask(seat, op.Watch, op.Details{})
	}
	if seats == 1 {
		t.ask(0, op.Start, op.Details{})
	}
	for t.effects.TickedLate == nil && rules.Info().Tick > 0 {
		t.wake()
	}
	return t
}

func (t *table) step(event core.Event) {
	t.room.Step(event, t.now, &t.effects)
	for t.effects.Save != nil {
		t.over = t.over || len(t.effects.Save.Records) > 0
		t.room.Step(core.Saved{}, t.now, &t.effects)
	}
}

func (t *table) ask(seat int, what op.Op, details op.Details) {
	t.step(core.Request{Ticket: t, Op: what, Player: t.players[seat], Conn: t.conns[seat], Details: details})
}

func (t *table) wake() {
	t.now = t.effects.WakeAt
	t.step(core.Wake{})
}

// shift has the next seat move its piece to and fro.
func (t *table) shift() {
	seats := len(t.players)
	t.ask(t.moves%seats, op.Act, op.Details{Move: []string{"right", "left"}[t.moves/seats%2]})
	t.moves++
}

var fallingGames = []struct {
	rules engine.Game
	seats int
}{{tetris.New(0), 1}, {battle.New(0), 8}}

// AllocsPerRun rounds down, which forgives the journal's growth.
func TestAMoveOrAFallAllocatesNothing(t *testing.T) {
	for _, game := range fallingGames {
		t.Run(game.rules.Info().Name, func(t *testing.T) {
			table := newTable(t, game.rules, game.seats, nil)
			for _, play := range []func(){table.shift, table.wake} {
				require.Zero(t, testing.AllocsPerRun(12, play))
				require.Len(t, table.effects.Updates, game.seats)
				require.Contains(t, string(table.effects.Updates[0].Patch), `"piece"`)
			}
		})
	}
}

func BenchmarkAMove(b *testing.B) {
	for _, game := range fallingGames {
		b.Run(game.rules.Info().Name, func(b *testing.B) {
			table := newTable(b, game.rules, game.seats, nil)
			for b.ReportAllocs(); b.Loop(); {
				table.shift()
			}
		})
	}
}

// BenchmarkAMoveBeforeSpectators includes the whole view that their crowd is given.
func BenchmarkAMoveBeforeSpectators(b *testing.B) {
	table := newTable(b, battle.New(0), 8, nil)
	table.step(core.Request{Ticket: table, Op: op.Watch, Player: "fan", Conn: "fan"})
	seen := table.effects.Updates[len(table.players)].View
	for b.ReportAllocs(); b.Loop(); {
		table.shift()
		seen.JSON()
	}
}

// BenchmarkATick includes the landings and the end of each game.
func BenchmarkATick(b *testing.B) {
	for _, game := range fallingGames {
		b.Run(game.rules.Info().Name, func(b *testing.B) {
			table := newTable(b, game.rules, game.seats, nil)
			for b.ReportAllocs(); b.Loop(); table.wake() {
				if table.over {
					b.StopTimer()
					table = newTable(b, game.rules, game.seats, nil)
					b.StartTimer()
				}
			}
		})
	}
}

func BenchmarkARoundOfRPSLS(b *testing.B) {
	table := newTable(b, rpsls.New(), 2, engine.Options{"first_to": 3})
	var args []byte
	for b.ReportAllocs(); b.Loop(); {
		table.moves++
		args = fmt.Appendf(args[:0], `{"round":%d}`, table.moves)
		table.ask(0, op.Act, op.Details{Move: "rock", Args: args})
		table.ask(1, op.Act, op.Details{Move: "rock", Args: args})
	}
	require.NoError(b, table.effects.Answers[0].Err)
}
