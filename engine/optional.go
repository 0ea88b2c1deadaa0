package engine

import (
	"math/rand/v2"
	"time"
)

// Ticker is the State of a game that moves on by itself every [Info.Tick].
type Ticker interface {
	Tick(rng *rand.Rand) Effect
}

// Awaiter is a State that knows whose move it needs. A player whom the others
// have kept waiting for long may then leave without losing.
type Awaiter interface {
	Awaits(seat Seat) bool
}

// The optional methods Score, Out and Rank each return a type of the same name, so that a game's
// own helper, such as Rank(Seat) int, is never taken for one of them.
type (
	// Score is what a [Scorer] returns.
	Score int
	// Out is what an [Eliminator] returns.
	Out bool
	// Rank is what a [Ranker] returns.
	Rank int
)

// Scorer is a State that keeps a score for each seat, which players' lists of finished matches show.
type Scorer interface {
	Score(seat Seat) Score
}

// Leaver is a State that can go on without a player. It is called only while
// two or more others remain, or always in a [Ranker]; without it, such a game ends with no winner.
type Leaver interface {
	Leave(seat Seat)
}

// Joiner is a State that takes players while it runs, in a room with a host. The
// seat is the next new one, or one whose player has forfeited.
type Joiner interface {
	Join(seat Seat, rng *rand.Rand)
}

// Eliminator is a State in which a player can be out before the end. They watch on, and their moves are refused.
// Once out, a seat must stay out.
type Eliminator interface {
	Out(seat Seat) Out
}

// Ranker is a State that puts all its seats in order once it is over. A lower number is
// better, and the same number is a tie or a team. Those who forfeited need one too.
type Ranker interface {
	Rank(seat Seat) Rank
}

// Explainer is a State that says why it is over. An empty reason leaves that to its last input.
type Explainer interface {
	Reason() Reason
}

// Timer is a State that gives its players a limited time. The clock stands while the game
// is paused, the server is down, or no player is there.
type Timer interface {
	// Deadline returns the one that runs now, or a zero one.
	Deadline() Deadline
	// Expire is called when it passes. That is an input, so a record replays it.
	Expire(rng *rand.Rand)
}

// Deadline is a time limit. Its clock starts afresh when ID changes, as with the number of a turn, and after it has passed.
type Deadline struct {
	ID    int
	After time.Duration
}

// BotPlayer is a [Game] that has a computer player.
type BotPlayer interface {
	// Bot is given a seat's view, which it must not change or keep. It returns the Move and Args
	// to make, if any, and how long to wait before it is asked again. A move that is refused is dropped.
	Bot(view any, seat Seat, rng *rand.Rand) (move Input, wait time.Duration)
}
