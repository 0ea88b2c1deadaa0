package engine_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
)

// dice is a game whose view is its whole state: "roll" draws a number and
// empties the pot, and "win" wins.
type dice struct {
	Rolls  []uint64       `json:"rolls,omitempty"`
	Pot    map[string]int `json:"pot,omitempty"`
	Winner engine.Seat    `json:"winner,omitempty"`
}

func (d *dice) Move(in engine.Input, rng *rand.Rand) (engine.Effect, error) {
	switch in.Move {
	case "roll":
		d.Rolls, d.Pot = append(d.Rolls, rng.Uint64()), nil
	case "win":
		d.Winner = in.Seat
	default:
		return engine.Unchanged, engine.Refuse(engine.BadMove, "No %s here.", in.Move)
	}
	return engine.Changed, nil
}

func (d *dice) View(engine.Seat) any  { return *d }
func (d *dice) Result() engine.Result { return engine.Result{Over: d.Winner != "", Winner: d.Winner} }

// party is dice with every optional interface.
type party struct {
	dice
	Ticks int
	Left  []engine.Seat
}

func (p *party) Tick(*rand.Rand) engine.Effect { p.Ticks++; return engine.Minor }
func (p *party) Leave(seat engine.Seat)        { p.Left = append(p.Left, seat) }
func (p *party) Awaits(seat engine.Seat) bool  { return seat == "b" }
func (p *party) View(engine.Seat) any          { return *p }

type gameOf func() engine.State

func (gameOf) Info() engine.Info                           { return engine.Info{Name: "dice"} }
func (g gameOf) New(engine.Setup, *rand.Rand) engine.State { return g() }

var (
	diceGame  = gameOf(func() engine.State { return &dice{Pot: map[string]int{"coins": 3}} })
	partyGame = gameOf(func() engine.State { return &party{} })
	tick      = engine.Input{Kind: engine.Tick}
)

func start(game engine.Game, seats int) *engine.Session {
	return engine.Start(game, engine.Setup{Seats: seats}, engine.Seed{1})
}

func move(seat engine.Seat, name string) engine.Input {
	return engine.Input{Kind: engine.Move, Seat: seat, Move: name}
}

func forfeit(seat engine.Seat) engine.Input { return engine.Input{Kind: engine.Forfeit, Seat: seat} }
func abandon(seat engine.Seat) engine.Input { return engine.Input{Kind: engine.Abandon, Seat: seat} }

func play(t *testing.T, s *engine.Session, inputs ...engine.Input) {
	t.Helper()
	for _, in := range inputs {
		effect, err := s.Step(in)
		require.NoError(t, err)
		require.NotEqual(t, engine.Unchanged, effect)
	}
}

func save(t *testing.T, s *engine.Session) []byte {
	t.Helper()
	saved, err := s.Save()
	require.NoError(t, err)
	return saved
}

// refused checks that in gets code, and leaves the session as it was.
func refused(t *testing.T, s *engine.Session, in engine.Input, code engine.Code) {
	t.Helper()
	before := save(t, s)
	effect, err := s.Step(in)
	var refusal *engine.Refusal
	require.ErrorAs(t, err, &refusal)
	assert.Equal(t, code, refusal.Code, "%+v", in)
	assert.Equal(t, engine.Unchanged, effect)
	assert.Equal(t, before, save(t, s))
}

func TestHowAMatchEnds(t *testing.T) {
	for name, c := range map[string]struct {
		game   engine.Game
		seats  int
		inputs []engine.Input
		winner engine.Seat
	}{
		"by its rules":                 {diceGame, 2, []engine.Input{move("b", "win")}, "b"},
		"a forfeits":                   {diceGame, 2, []engine.Input{forfeit("a")}, "b"},
		"b forfeits":                   {diceGame, 2, []engine.Input{forfeit("b")}, "a"},
		"abandoned":                    {diceGame, 2, []engine.Input{abandon("a")}, ""},
		"a solo player forfeits":       {diceGame, 1, []engine.Input{forfeit("a")}, ""},
		"it cannot go on with three":   {diceGame, 4, []engine.Input{forfeit("c")}, ""},
		"a Leaver is abandoned":        {partyGame, 4, []engine.Input{abandon("c")}, ""},
		"one of four is left standing": {partyGame, 4, []engine.Input{forfeit("a"), forfeit("d"), forfeit("b")}, "c"},
	} {
		t.Run(name, func(t *testing.T) {
			s := start(c.game, c.seats)
			play(t, s, c.inputs...)
			assert.Equal(t, engine.Result{Over: true, Winner: c.winner}, s.Result())
			for _, in := range []engine.Input{move("a", "roll"), move("b", "roll"), forfeit("b"), abandon("c"), tick} {
				refused(t, s, in, engine.NotAllowed)
			}
		})
	}
}

func TestALeaverGoesOnWhileTwoRemain(t *testing.T) {
	s := start(partyGame, 4)
	play(t, s, forfeit("b"), forfeit("d"), move("a", "roll"))
	assert.False(t, s.Result().Over)
	assert.False(t, s.Playing("b"))
	assert.True(t, s.Playing("c"))
	refused(t, s, move("b", "roll"), engine.NotAllowed)
	refused(t, s, forfeit("b"), engine.NotAllowed)

	play(t, s, forfeit("a"))
	assert.Equal(t, []engine.Seat{"b", "d"}, s.View("c").(party).Left, "the last forfeit is not the game's to handle")
}

func TestOnlyTheGamesSeatsMayAct(t *testing.T) {
	s := start(diceGame, 2)
	for _, seat := range []engine.Seat{engine.Spectator, "c", "A", "ab", "{"} {
		for _, in := range []engine.Input{move(seat, "roll"), forfeit(seat), abandon(seat)} {
			refused(t, s, in, engine.NotAllowed)
		}
	}
}

func TestUnknownInputsAreRefused(t *testing.T) {
	s := start(diceGame, 2)
	refused(t, s, move("a", "cheat"), engine.BadMove)
	refused(t, s, engine.Input{Kind: "dance", Seat: "a"}, engine.BadRequest)
}

func TestOnlyATickerTicks(t *testing.T) {
	refused(t, start(diceGame, 1), tick, engine.NotAllowed)

	s := start(partyGame, 1)
	effect, err := s.Step(tick)
	require.NoError(t, err)
	assert.Equal(t, engine.Minor, effect)
	assert.Equal(t, 1, s.View("a").(party).Ticks)
}

func TestEverybodyIsAwaitedUnlessTheGameKnowsBetter(t *testing.T) {
	assert.True(t, start(diceGame, 2).Awaits("a"))
	assert.False(t, start(partyGame, 2).Awaits("a"))
	assert.True(t, start(partyGame, 2).Awaits("b"))
}

func TestSeatsAndIndexesMatch(t *testing.T) {
	assert.Equal(t, engine.Seat("a"), engine.SeatAt(0))
	assert.Equal(t, engine.Seat("z"), engine.SeatAt(25))
	for i := range 26 {
		assert.Equal(t, i, engine.SeatAt(i).Index())
	}
	assert.Equal(t, -1, engine.Spectator.Index())
}
