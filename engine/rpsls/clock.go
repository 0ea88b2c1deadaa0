package rpsls

import (
	"math/rand/v2"
	"time"

	"github.com/throwdown-games/throwdown/engine"
)

const (
	// idleLimit is how many rounds in a row without any pick end a match.
	idleLimit = 2
	// shortestOpening is the least time for the first round, during which the players' screens are still opening.
	shortestOpening = 5 * time.Second
)

func (s *state) Deadline() engine.Deadline {
	if s.Clock == 0 {
		return engine.Deadline{}
	}
	after := time.Duration(s.Clock) * time.Second
	if s.Round == 1 {
		after = max(after, shortestOpening)
	}
	return engine.Deadline{ID: s.Round, After: after}
}

func (s *state) Expire(rng *rand.Rand) { s.finishRound(rng) }
