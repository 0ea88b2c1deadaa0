package core

import (
	"cmp"
	"encoding/json"
	"time"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/op"
	"github.com/throwdown-games/throwdown/hub/internal/when"
)

// draft is the game after a change that may not be shown until it is saved. It borrows the session, and the
// game before it rebuilds its own only if it is looked at meanwhile.
// With a session of its own for each draft, 100 RPSLS matches at a round a second take 8 to 15% more CPU.
type draft struct {
	game     game
	asker    asker
	finished []*Finished
	madeAt   time.Time
}

// asker is the request that made a change. A tick, a clock or a bot has no ticket.
type asker struct {
	ticket    any
	op        op.Op
	player    string
	seq       int64
	unawaited bool
}

// change applies something to the game, and then shows and saves it in the order that the policy gives.
func (r *Room) change(by asker, apply func() (engine.Effect, error)) {
	g, behind := &r.game, r.behind || r.failing
	if g.policy.SaveEvery > 0 { // so it waits only once it is a whole save ahead
		behind = r.failing || (r.saving != nil && r.now.Sub(r.saving.began) > g.policy.SaveEvery)
	}
	if behind {
		g.checkpoint()
	}
	before := r.game
	effect, err := apply()
	if effect == engine.Unchanged {
		r.acknowledge(by)
		r.reply(by, Answer{Err: err})
		return
	}
	var finished []*Finished
	if g.Record != "" && g.Record != before.Record {
		finished = append(finished, r.finished())
		g.Finished, g.LastRecord, g.rewrite = g.Finished+1, g.Record, true
	}
	midGame := before.running() && g.running() && g.Epoch == before.Epoch // a crash cannot take back what the players' lists are told
	periodic := g.policy.SaveEvery > 0 && midGame
	if periodic {
		effect = engine.Changed
	}
	if g.policy.Durability.savesFirst(effect, midGame, behind) {
		if r.spareDraft == nil {
			r.spareDraft = new(draft)
		}
		r.draft, r.spareDraft = r.spareDraft, nil
		*r.draft = draft{game: r.game, asker: by, finished: finished, madeAt: r.now}
		r.game, r.game.live = before, nil
		return
	}
	if finished != nil {
		r.unfiled, r.out.Promised = append(r.unfiled, finished...), finished[0]
	}
	switch {
	case periodic:
		r.saveBy(r.now.Add(g.policy.SaveEvery))
	case effect == engine.Changed || len(g.chunks) > len(before.chunks):
		r.shownAt = when.Earliest(r.shownAt, r.now)
		r.saveSoon()
	default:
		r.unsaved = max(r.unsaved, minorChanges)
	}
	r.showChange(by)
}

func (r *Room) finished() *Finished {
	g, session := &r.game, r.game.session()
	record := engine.Record{
		Version: engine.RecordVersion, Game: g.Game, RulesVersion: g.RulesVersion, Players: map[engine.Seat]engine.Player{}, Options: g.Options, Seed: g.Seed,
		Result: engine.Outcome{Winner: session.Result().Winner, State: must(json.Marshal(session.View(engine.Spectator)))},
	}
	for letter := range session.Ranks() {
		seat, name := g.Seats[letter.Index()], r.newcomer
		if here := r.presenceOf(seat.Player); here != nil {
			name = here.name
		}
		record.Players[letter] = engine.Player{ID: seat.Player, Name: cmp.Or(seat.Bot, name), Bot: seat.Bot != ""}
	}
	if !g.Solo() {
		record.Result.Ranks, record.Result.Reason = session.Ranks(), session.Reason()
	}
	if g.Founders != len(record.Players) {
		record.Seats = g.Founders
	}
	inputs := g.Journal
	if inputs.Truncated { // so the newest do not follow on from the chunks
		inputs.Packed = nil
	}
	return &Finished{
		ID: g.Record, Journal: inputs, Ended: g.Ended, Record: record, Scores: ScoresOf(session),
		Key: g.Key, Number: g.Finished + 1, Previous: g.LastRecord,
	}
}
