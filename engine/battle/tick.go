package battle

import (
	"math/rand/v2"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/internal/blocks"
)

// In ticks: the time that an attack takes to rise, and the longest game.
const (
	warning  = 5
	lastTick = 300
)

// worth is how many grey rows a cleared row sends, and how many it rids its own board of.
// With less of either, the best play is to place as few pieces as possible.
const worth = 2

// nextFloor returns when the floor rises under a player who clears nothing from now on.
func (s *state) nextFloor() int {
	if s.FastFloor {
		return s.Ticks + max(1, 8-s.Ticks/6)
	}
	return s.Ticks + max(4, 20-s.Ticks/15)
}

// Tick does each step for all the boards before the next step, so that no seat gains by its order.
func (s *state) Tick(rng *rand.Rand) engine.Effect {
	s.Ticks++
	effect := engine.Minor
	var attacks []Attack
	for _, seat := range s.standing() {
		b := s.Boards[seat]
		outcome, cleared := b.falling().Fall(b.Rows[:])
		switch outcome {
		case blocks.Fell:
			continue
		case blocks.ToppedOut:
			b.Out = true
		case blocks.Landed:
			s.release(b, rng)
		}
		effect = engine.Changed
		if cleared > 0 {
			b.Cleared, b.FloorAt = b.Cleared+cleared, s.nextFloor()
			attack := Attack{From: seat, Rows: worth * cleared}
			attack.Blocked = b.block(attack.Rows)
			attack.Sunk = b.sink(attack.Rows - attack.Blocked)
			attacks = append(attacks, attack)
		}
	}
	for _, seat := range s.standing() {
		if rows := s.Boards[seat].takeDue(s.Ticks, s.nextFloor()); rows > 0 {
			s.Boards[seat].raise(rows, rng)
			effect = engine.Changed
		}
	}
	for _, i := range rng.Perm(len(attacks)) {
		s.launch(attacks[i], rng)
	}
	s.settle()
	return effect
}

// launch sends an attack to the opponent with the most room, or to any one of several.
func (s *state) launch(attack Attack, rng *rand.Rand) {
	seats := s.standing()
	for _, i := range rng.Perm(len(seats)) {
		if seat := seats[i]; seat != attack.From && (attack.To == "" || s.Boards[seat].burden() < s.Boards[attack.To].burden()) {
			attack.To = seat
		}
	}
	if target, found := s.Boards[attack.To]; found {
		target.Incoming = append(target.Incoming, Volley{Rows: attack.Rows, At: s.Ticks + warning})
		s.Emit(attack)
	}
}
