package core

import (
	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
)

// terminate ends the game with no winner, and closes a room with a host for good. Repeating it changes nothing.
func (r *Room) terminate() (engine.Effect, error) {
	g, effect := &r.game, engine.Unchanged
	if !g.policy.Recorded {
		return effect, wire.ErrNotAllowed.Errorf("Practice has no end and no record.")
	}
	if g.phase == wire.Ready && !g.Hosted {
		r.begin()
	}
	for seat := range g.Seats { // the rules take this input only from a seat that is in the game
		if letter := engine.SeatAt(seat); g.running() && g.session().Playing(letter) {
			effect = must(r.input(engine.Input{Kind: engine.Abandon, Seat: letter}))
		}
	}
	if g.Host == "" {
		return effect, nil
	}
	for seat := range g.Seats { // which all stay, since Removed could not name every player whose list must follow
		g.apply(seat, leave)
	}
	g.Host = ""
	g.Epoch++
	return engine.Changed, nil
}

// expel is a leave that the player did not choose, and that never spares them the loss.
func (r *Room) expel(player string) (engine.Effect, error) {
	g := &r.game
	seat := g.SeatOf(player)
	if seat < 0 || g.Solo() || g.Seats[seat].State == Left {
		return engine.Unchanged, nil
	}
	r.depart(seat)
	return engine.Changed, nil
}
