package engine_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
)

// brawl takes players as it runs. "score" scores, "fall" puts its player out, and "stop" or the deadline ends it.
type brawl struct {
	engine.Events
	Points map[engine.Seat]int  `json:"points"`
	Fallen map[engine.Seat]bool `json:"fallen"`
	Teams  bool                 `json:"teams"`
	Over   bool                 `json:"over"`
	Why    engine.Reason        `json:"why"`
}

type brawlGame struct{ teams bool }

func (brawlGame) Info() engine.Info {
	return engine.Info{Name: "brawl", Title: "Brawl", Version: 1, MinSeats: 2, Seats: 4}
}

func (g brawlGame) New(engine.Setup, *rand.Rand) engine.State {
	b := &brawl{Points: map[engine.Seat]int{}, Fallen: map[engine.Seat]bool{}, Teams: g.teams}
	b.Emit("begin")
	return b
}

func (b *brawl) Move(in engine.Input, _ *rand.Rand) (engine.Effect, error) {
	b.Emit(in.Move)
	switch in.Move {
	case "score":
		b.Points[in.Seat]++
		b.EmitTo(in.Seat, "well done")
	case "fall":
		b.Fallen[in.Seat] = true
	case "stop":
		b.Over = true
	case "time":
		b.Over, b.Why = true, engine.TimedOut
	case "wait":
		return engine.Unchanged, nil
	default:
		return engine.Unchanged, engine.Refuse(engine.BadMove, "No.")
	}
	return engine.Changed, nil
}

func (b *brawl) Rank(seat engine.Seat) engine.Rank {
	if b.Teams { // a and c, against b and d
		return engine.Rank(-b.Points[engine.SeatAt(seat.Index()%2)] - b.Points[engine.SeatAt(seat.Index()%2+2)])
	}
	return engine.Rank(-b.Points[seat])
}

func (b *brawl) View(engine.Seat) any                { return b }
func (b *brawl) Result() engine.Result               { return engine.Result{Over: b.Over} }
func (b *brawl) Out(seat engine.Seat) engine.Out     { return engine.Out(b.Fallen[seat]) }
func (b *brawl) Leave(seat engine.Seat)              { b.Points[seat] = -1 }
func (b *brawl) Join(seat engine.Seat, _ *rand.Rand) { b.Points[seat] = 0 }
func (b *brawl) Reason() engine.Reason               { return b.Why }
func (b *brawl) Deadline() engine.Deadline           { return engine.Deadline{ID: 1, After: time.Minute} }
func (b *brawl) Expire(*rand.Rand)                   { b.Over = true }

type (
	inputs = []engine.Input
	ranks  = map[engine.Seat]int
)

var expire = engine.Input{Kind: engine.Expire}

func join(seat engine.Seat) engine.Input { return engine.Input{Kind: engine.Join, Seat: seat} }

func TestAMatchEndsWithRanksAndAReason(t *testing.T) {
	score := func(seat engine.Seat) engine.Input { return move(seat, "score") }
	stop := move("a", "stop")
	for name, c := range map[string]struct {
		game   engine.Game
		inputs inputs
		ranks  ranks
		reason engine.Reason
	}{
		"the winner, then the rest":     {diceGame, inputs{move("b", "win")}, ranks{"a": 2, "b": 1, "c": 2, "d": 2}, engine.Played},
		"the first to forfeit is last":  {partyGame, inputs{forfeit("a"), forfeit("d"), forfeit("b")}, ranks{"a": 4, "b": 2, "c": 1, "d": 3}, engine.Forfeited},
		"played out after a forfeit":    {partyGame, inputs{forfeit("a"), move("c", "win")}, ranks{"a": 4, "b": 2, "c": 1, "d": 2}, engine.Played},
		"it cannot go on":               {diceGame, inputs{forfeit("c")}, ranks{"a": 1, "b": 1, "c": 4, "d": 1}, engine.Forfeited},
		"abandoned":                     {brawlGame{}, inputs{score("a"), abandon("b")}, ranks{"a": 1, "b": 1, "c": 1, "d": 1}, engine.Abandoned},
		"a tie skips a place":           {brawlGame{}, inputs{score("b"), score("b"), score("a"), score("d"), stop}, ranks{"a": 2, "b": 1, "c": 4, "d": 2}, engine.Played},
		"teams":                         {brawlGame{teams: true}, inputs{score("d"), stop}, ranks{"a": 3, "b": 1, "c": 3, "d": 1}, engine.Played},
		"a Ranker places who left":      {brawlGame{}, inputs{score("b"), forfeit("b"), stop}, ranks{"a": 1, "b": 4, "c": 1, "d": 1}, engine.Played},
		"the last one in beats a score": {brawlGame{}, inputs{score("a"), move("a", "fall"), forfeit("b"), forfeit("c")}, ranks{"a": 2, "b": 4, "c": 3, "d": 1}, engine.Forfeited},
		"the deadline passes":           {brawlGame{}, inputs{score("c"), expire}, ranks{"a": 2, "b": 2, "c": 1, "d": 2}, engine.TimedOut},
		"the game gives its reason":     {brawlGame{}, inputs{move("a", "time")}, ranks{"a": 1, "b": 1, "c": 1, "d": 1}, engine.TimedOut},
	} {
		t.Run(name, func(t *testing.T) {
			s := start(c.game, 4)
			assert.Nil(t, s.Ranks())
			assert.Empty(t, s.Reason())
			play(t, s, c.inputs...)
			for _, s := range []*engine.Session{s, restored(t, c.game, s)} {
				assert.Equal(t, c.ranks, s.Ranks())
				assert.Equal(t, c.reason, s.Reason())
			}
		})
	}
}

func TestAJoinTakesTheNextSeatOrAForfeitedOne(t *testing.T) {
	refused(t, start(partyGame, 2), join("c"), engine.NotAllowed)

	s := start(brawlGame{}, 2)
	refused(t, s, move("c", "score"), engine.NotAllowed)
	refused(t, s, join("d"), engine.NotAllowed)
	refused(t, s, join(engine.Spectator), engine.NotAllowed)
	refused(t, s, join("a"), engine.BadRequest)
	play(t, s, join("c"), move("c", "score"), forfeit("a"))
	s = restored(t, brawlGame{}, s)
	assert.True(t, s.Vacant("a"))
	play(t, s, join("a"), move("a", "stop"))
	assert.Equal(t, ranks{"a": 2, "b": 2, "c": 1}, s.Ranks())
}

func TestAPlayerWhoIsOutCanDoNothingAndKeepsTheirSeat(t *testing.T) {
	s := start(brawlGame{}, 3)
	play(t, s, move("b", "fall"))
	assert.False(t, s.Playing("b"))
	for _, in := range (inputs{move("b", "score"), forfeit("b"), abandon("b"), join("b")}) {
		refused(t, s, in, engine.NotAllowed)
	}
}

func TestOnlyADeadlineThatRunsCanPass(t *testing.T) {
	refused(t, start(diceGame, 2), expire, engine.NotAllowed)

	s := start(brawlGame{}, 2)
	assert.Equal(t, engine.Deadline{ID: 1, After: time.Minute}, s.Deadline())
	play(t, s, expire)
	assert.Zero(t, s.Deadline())
}

func TestEventsAreThoseOfTheLastChangeAndAreNotSaved(t *testing.T) {
	assert.Empty(t, start(diceGame, 2).Events())

	s := start(brawlGame{}, 2)
	assert.Equal(t, []engine.Event{{Value: "begin"}}, s.Events())
	play(t, s, move("b", "score"))
	assert.Equal(t, []engine.Event{{Value: "score"}, {To: "b", Value: "well done"}}, s.Events())
	assert.Empty(t, restored(t, brawlGame{}, s).Events())
	for _, idle := range []string{"wait", "cheat"} {
		effect, _ := s.Step(move("a", idle))
		assert.Equal(t, engine.Unchanged, effect)
		assert.Empty(t, s.Events(), idle)
	}
}

func TestARecordWithJoinsAndADeadlineVerifies(t *testing.T) {
	brawlRecord := func() *engine.Record {
		record := &engine.Record{
			Version: 1, Game: "brawl", RulesVersion: 1, Seats: 2, Players: map[engine.Seat]engine.Player{"a": {}, "b": {}, "c": {Bot: true}},
			Result: engine.Outcome{
				Ranks: ranks{"a": 2, "b": 3, "c": 1}, Reason: engine.TimedOut,
				State: []byte(`{"points":{"b":-1,"c":1}, "fallen":{}, "teams":false, "over":true, "why":""}`),
			},
		}
		for _, in := range (inputs{join("c"), move("c", "score"), forfeit("b"), expire}) {
			record.Inputs = append(record.Inputs, engine.TimedInput{Input: in})
		}
		return record
	}
	require.NoError(t, brawlRecord().Verify(brawlGame{}))
	for cause, alter := range map[string]func(*engine.Record){
		"input 1, at 0 ms, is refused": func(r *engine.Record) { r.Seats = 0 },
		"by 1 players":                 func(r *engine.Record) { r.Seats = 1 },
		"by 5 players":                 func(r *engine.Record) { r.Seats = 5 },
		"result.ranks is":              func(r *engine.Record) { r.Result.Ranks["a"] = 1 },
		`result.reason is "played"`:    func(r *engine.Record) { r.Result.Reason = engine.Played },
	} {
		record := brawlRecord()
		alter(record)
		assert.ErrorContains(t, record.Verify(brawlGame{}), cause)
	}
}
