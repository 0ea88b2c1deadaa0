package rpsls

// Shape is a pick, and the name of the move that makes it.
type Shape string

// The shapes. The classic game has only the first three.
const (
	Rock     Shape = "rock"
	Paper    Shape = "paper"
	Scissors Shape = "scissors"
	Lizard   Shape = "lizard"
	Spock    Shape = "spock"
)

const timeRanOut = "Time ran out"

type win struct {
	winner, loser Shape
}

// reasons holds every way to win, and so is the rules.
var reasons = map[win]string{
	{Scissors, Paper}:  "Scissors cuts Paper",
	{Scissors, Lizard}: "Scissors decapitates Lizard",
	{Paper, Rock}:      "Paper covers Rock",
	{Paper, Spock}:     "Paper disproves Spock",
	{Rock, Scissors}:   "Rock crushes Scissors",
	{Rock, Lizard}:     "Rock crushes Lizard",
	{Lizard, Paper}:    "Lizard eats Paper",
	{Lizard, Spock}:    "Lizard poisons Spock",
	{Spock, Scissors}:  "Spock smashes Scissors",
	{Spock, Rock}:      "Spock vaporizes Rock",
}

// judge decides a round between seat a's shape and seat b's. Any shape beats none.
func judge(a, b Shape) Round {
	switch {
	case a == "" && b == "":
		return Round{Winner: Tie, Reason: timeRanOut}
	case a == "":
		return Round{B: b, Winner: seatB, Reason: timeRanOut}
	case b == "":
		return Round{A: a, Winner: seatA, Reason: timeRanOut}
	}
	if reason, wins := reasons[win{a, b}]; wins {
		return Round{A: a, B: b, Winner: seatA, Reason: reason}
	}
	if reason, wins := reasons[win{b, a}]; wins {
		return Round{A: a, B: b, Winner: seatB, Reason: reason}
	}
	return Round{A: a, B: b, Winner: Tie}
}
