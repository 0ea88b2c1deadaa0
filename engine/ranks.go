package engine

import "slices"

// Reason is why a game ended.
type Reason string

// A game is played to its end, ends because a player goes, with a winner or abandoned without, or runs out of time.
const (
	Played    Reason = "played"
	Forfeited Reason = "forfeit"
	Abandoned Reason = "abandoned"
	TimedOut  Reason = "timeout"
)

// Reason says why a game is over, and is empty until it is.
func (s *Session) Reason() Reason {
	explainer, explains := s.state.(Explainer)
	switch {
	case !s.Result().Over:
		return ""
	case s.last == Abandon || (s.ended.Over && len(s.out) == 0): // the first release did not save the last input
		return Abandoned
	case s.last == Forfeit || s.ended.Over:
		return Forfeited
	case explains && explainer.Reason() != "":
		return explainer.Reason()
	case s.last == Expire:
		return TimedOut
	}
	return Played
}

// Ranks returns each seat's place in a game that is over, from 1. Equals share a place, and the next
// is skipped. Unless its State is a [Ranker], the winner is first, and whoever forfeited first is last.
func (s *Session) Ranks() map[Seat]int {
	if !s.Result().Over {
		return nil
	}
	order := make([]int, s.setup.Seats)
	for i := range order {
		order[i] = s.order(SeatAt(i))
	}
	sorted, ranks := slices.Sorted(slices.Values(order)), map[Seat]int{}
	for i, key := range order {
		ranks[SeatAt(i)] = 1 + slices.Index(sorted, key)
	}
	return ranks
}

func (s *Session) order(seat Seat) int {
	switch ranker, ranks := s.state.(Ranker); {
	case ranks && !s.ended.Over:
		return int(ranker.Rank(seat))
	case seat == s.Result().Winner:
		return 0
	case s.Playing(seat):
		return 1
	case slices.Contains(s.out, seat):
		return 2 + len(s.out) - slices.Index(s.out, seat)
	}
	return 2
}
