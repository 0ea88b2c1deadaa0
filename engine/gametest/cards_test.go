package gametest_test

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/engine"
)

// cards is a game for a table of friends. In turn, each plays a card of the top one's rank
// or suit, or draws. It ends when a hand or the deck is empty, and the fewest cards win.
type cards struct{}

func (cards) Info() engine.Info {
	return engine.Info{Name: "cards", Title: "Cards", Version: 1, MinSeats: 2, Seats: 6, Absence: engine.BotPlays}
}

func (cards) New(setup engine.Setup, rng *rand.Rand) engine.State {
	var deck []string
	for _, card := range rng.Perm(52) {
		deck = append(deck, string("A23456789TJQK"[card%13])+[]string{"♠", "♥", "♦", "♣"}[card/13])
	}
	t := &table{Top: deck[0], Deck: deck[1:], Gone: make([]bool, setup.Seats)}
	for range setup.Seats {
		t.Hands, t.Deck = append(t.Hands, slices.Clone(t.Deck[:5])), t.Deck[5:]
	}
	return t
}

type table struct {
	engine.Events
	Deck       []string
	Hands      [][]string
	Gone       []bool
	Top        string
	Turn, Next int // the number of the turn, and the index of its seat
}

type tableView struct {
	Top   string              `json:"top"`
	Next  engine.Seat         `json:"next"`
	Holds map[engine.Seat]int `json:"holds"`
	Hand  []string            `json:"hand,omitempty"`
}

func fits(card, top string) bool { return card[0] == top[0] || card[1:] == top[1:] }

// Move takes "draw", or the name of a card.
func (t *table) Move(in engine.Input, _ *rand.Rand) (engine.Effect, error) {
	switch at := slices.Index(t.Hands[t.Next], in.Move); {
	case !t.Awaits(in.Seat):
		return engine.Unchanged, engine.Refuse(engine.NotAllowed, "It is not your turn.")
	case in.Move == "draw":
		t.draw()
	case at < 0 || !fits(in.Move, t.Top):
		return engine.Unchanged, engine.Refuse(engine.BadMove, "Play a card of yours that fits %s, or draw.", t.Top)
	default:
		t.Top, t.Hands[t.Next] = in.Move, slices.Delete(t.Hands[t.Next], at, at+1)
		t.pass()
	}
	return engine.Changed, nil
}

func (t *table) draw() {
	t.EmitTo(engine.SeatAt(t.Next), "You drew "+t.Deck[0])
	t.Hands[t.Next], t.Deck = append(t.Hands[t.Next], t.Deck[0]), t.Deck[1:]
	t.pass()
}

func (t *table) pass() {
	t.Turn, t.Next = t.Turn+1, (t.Next+1)%len(t.Hands)
	if t.Gone[t.Next] {
		t.pass()
	}
}

func (t *table) Deadline() engine.Deadline {
	return engine.Deadline{ID: t.Turn, After: 20 * time.Second}
}

func (t *table) Expire(*rand.Rand) { t.draw() }

func (t *table) Awaits(seat engine.Seat) bool { return seat.Index() == t.Next }

func (t *table) Leave(seat engine.Seat) {
	t.Gone[seat.Index()] = true
	if t.Awaits(seat) {
		t.pass()
	}
}

func (t *table) View(seat engine.Seat) any {
	view := tableView{Top: t.Top, Next: engine.SeatAt(t.Next), Holds: map[engine.Seat]int{}}
	for i, hand := range t.Hands {
		view.Holds[engine.SeatAt(i)] = len(hand)
	}
	if seat != engine.Spectator {
		view.Hand = t.Hands[seat.Index()]
	}
	return view
}

func (t *table) Rank(seat engine.Seat) engine.Rank {
	if t.Gone[seat.Index()] {
		return 52
	}
	return engine.Rank(len(t.Hands[seat.Index()]))
}

func (t *table) Result() engine.Result {
	if out := slices.IndexFunc(t.Hands, func(hand []string) bool { return len(hand) == 0 }); out >= 0 {
		return engine.Result{Over: true, Winner: engine.SeatAt(out)}
	}
	return engine.Result{Over: len(t.Deck) == 0}
}

func (cards) Bot(seen any, seat engine.Seat, _ *rand.Rand) (engine.Input, time.Duration) {
	view := seen.(tableView)
	if view.Next != seat {
		return engine.Input{}, time.Second
	}
	for _, card := range view.Hand {
		if fits(card, view.Top) {
			return engine.Input{Move: card}, time.Second
		}
	}
	return engine.Input{Move: "draw"}, time.Second
}
