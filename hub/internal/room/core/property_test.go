package core_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/op"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
)

const (
	seeds         = 20
	eventsPerSeed = 200
)

var kindsOfGame = []race{
	{seats: 1}, {seats: 2}, {seats: 4, goesOn: true},
	{seats: 1, tick: time.Second}, {seats: 3, tick: time.Second, goesOn: true}, {seats: 2, tick: 300 * time.Millisecond, perFrame: true},
	{seats: 2, turnTime: 2 * time.Second, absence: engine.BotPlays},
	{seats: 3, minSeats: 2, goesOn: true},
	{seats: 3, minSeats: 2, tick: time.Second, absence: engine.Wait, goesOn: true, sharedView: true},
	{seats: 3, minSeats: 2, tick: 300 * time.Millisecond, absence: engine.PlayOn, perFrame: true, dropIn: true},
}

// TestARoomKeepsItsPromisesWhateverHappens also has the driver check that no request is answered twice, and that each patch leads to its view.
func TestARoomKeepsItsPromisesWhateverHappens(t *testing.T) {
	for _, rules := range kindsOfGame {
		t.Run(fmt.Sprintf("%+v", rules), func(t *testing.T) {
			results := 0
			for seed := range byte(seeds) {
				results += runAtRandom(t, rules, seed).results
			}
			assert.Greater(t, results, seeds/4, "too few games ended for the runs to show much")
		})
	}
}

func TestOneSeedGivesOneRun(t *testing.T) {
	for _, rules := range kindsOfGame {
		first, again, other := runAtRandom(t, rules, 1), runAtRandom(t, rules, 1), runAtRandom(t, rules, 2)
		assert.Equal(t, first.log, again.log)
		assert.Equal(t, first.stored, again.stored)
		assert.NotEqual(t, first.log, other.log)
	}
}

// run is a room to which things happen at random.
type run struct {
	*driver
	rng     *rand.Rand
	seed    byte
	tenures uint64
	taken   bool          // by another node, which this one has yet to find out
	durable core.Document // the newest that the room knows to be stored
	results int
}

func runAtRandom(t *testing.T, rules race, seed byte) *run {
	r := &run{driver: newDriver(t, rules, seed), rng: rand.New(rand.NewPCG(uint64(seed), 0)), seed: seed, tenures: 1}
	r.slowDisk, r.durable, r.observe = true, r.stored, r.check
	for range eventsPerSeed {
		r.happen()
	}
	r.request("the server", op.Stop, op.Details{})
	for r.saving != nil {
		r.endSave()
	}
	require.Empty(t, r.unanswered, "seed %d leaves a request unanswered", seed)
	require.True(t, r.idle, "seed %d never lets the room go", seed)
	return r
}

func (r *run) happen() {
	player := everybody[r.rng.IntN(min(r.rules.seats+1, len(everybody)))]
	switch chance := r.rng.IntN(100); {
	case r.idle:
		require.Empty(r.t, r.unanswered, "seed %d: the room left memory with a request unanswered", r.seed)
		r.restart()
	case r.saving != nil && chance < 55:
		r.endSave()
	case r.views[player] == nil && chance < 90:
		r.request(player, op.Watch, op.Details{})
	case r.rules.minSeats > 0 && r.rng.IntN(4) == 0:
		what := []op.Op{op.Join, op.Join, op.Join, op.Start, op.Start, op.AddBot, op.Kick, op.Leave}[r.rng.IntN(8)]
		r.request(player, what, op.Details{Subject: append(r.stored.Players(), "nobody")[r.rng.IntN(len(r.stored.Players())+1)]})
	case chance < 62:
		r.request(player, []op.Op{op.Act, op.Start}[r.rng.IntN(2)], op.Details{Move: "run"})
	case chance < 75:
		r.request(player, op.Act, op.Details{Move: []string{"run", "run", "wave", "run", "shout", "run", "fall"}[chance%7], Seq: int64(chance), Unawaited: chance%2 == 0})
	case chance < 90:
		r.pass(time.Duration(r.rng.Int64N(int64(grace))))
	default:
		r.upset(player)
	}
}

func (r *run) upset(player string) {
	switch chance := r.rng.IntN(20); {
	case r.tenure == 0:
		r.tenures++
		r.setTenure(r.tenures)
	case chance < 4:
		r.taken = r.taken || chance == 0
		r.setTenure(0)
	case chance < 6:
		r.restart()
	case chance < 7:
		r.stall(2 * grace)
	case chance < 8:
		r.step(core.Pressure{Behind: r.rng.IntN(2) == 0})
	case chance < 12:
		r.request(player, []op.Op{op.Leave, op.HandOver, op.Act, op.Restart}[chance%4], op.Details{Move: "panic", Subject: "other"})
	default:
		r.request(player, []op.Op{op.Unwatch, op.Withdraw}[chance%2], op.Details{})
	}
}

func (r *run) restart() {
	r.taken, r.durable = false, r.stored
	r.load()
}

func (r *run) endSave() {
	switch chance := r.rng.IntN(10); {
	case r.taken:
		r.finishSave(false, core.ErrMoved)
	case chance < 2:
		r.finishSave(chance == 0, errDisk)
	default:
		r.durable = r.afterSave()
		r.finishSave(true, nil)
	}
}

func (r *run) check(effects *core.Effects) {
	if effects.Fault != nil && effects.Fault.What == "a game was set aside" {
		require.ErrorContains(r.t, effects.Fault.Cause, "a bug in the game", "seed %d", r.seed)
	}
	for _, game := range effects.Filed {
		r.verify(game)
	}
	for _, answer := range effects.Answers {
		asked := answer.Ticket.(*ticket)
		if (asked.tenure == 0 || r.taken && asked.tenure == r.tenure) && asked.Op != op.Unwatch && asked.Op != op.Stop {
			require.Error(r.t, answer.Err, "seed %d: a room without its lease acknowledged op %d", r.seed, asked.Op)
		}
	}
	for _, update := range effects.Updates {
		r.checkDurable(update.View.JSON())
	}
}

func (r *run) verify(game *core.Finished) {
	record := game.Record
	inputs, err := game.Journal.AppendInputs(nil, 0)
	require.NoError(r.t, err)
	record.Inputs = inputs
	require.NoError(r.t, record.Verify(r.rules), "seed %d", r.seed)
	r.results++
}

// checkDurable holds that a crash could not take back a result of a match, nor anything of a game of turns.
func (r *run) checkDurable(view []byte) {
	var shown wire.Room[json.RawMessage]
	require.NoError(r.t, json.Unmarshal(view, &shown))
	if shown.Status == wire.Ready || r.rules.tick > 0 && (r.rules.seats == 1 || shown.Status != wire.Over) {
		return
	}
	saved, err := engine.Restore(r.rules, r.durable.Snapshot)
	require.NoError(r.t, err)
	appended, err := r.durable.Journal.AppendInputs(nil, len(r.durable.Journal.Packed)-r.durable.Unapplied)
	require.NoError(r.t, err)
	for _, in := range appended {
		_, err = saved.Step(in.Input)
		require.NoError(r.t, err)
	}
	state, err := json.Marshal(saved.View(engine.Spectator))
	require.NoError(r.t, err)
	require.JSONEq(r.t, string(state), string(shown.State), "seed %d shows what is not saved", r.seed)
	require.Equal(r.t, r.durable.Record, shown.Record, "seed %d shows a result that is not saved", r.seed)
}
