package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/rpsls"
)

const (
	prompt  = "Choose rock (r), paper (p), or scissors (s): "
	invalid = "Invalid entry, try again.\n"

	player engine.Seat = "a"
)

var errNoEntry = errors.New("the input ended before any entry; type r, p or s, then Enter")

var entries = map[string]rpsls.Shape{
	"r": rpsls.Rock, "rock": rpsls.Rock,
	"p": rpsls.Paper, "paper": rpsls.Paper,
	"s": rpsls.Scissors, "scissors": rpsls.Scissors,
}

// play prompts for one entry and tells what came of it.
func play(in io.Reader, out io.Writer, seed engine.Seed) error {
	if _, err := io.WriteString(out, prompt); err != nil {
		return err
	}
	entry, err := readEntry(in)
	if err != nil {
		return err
	}
	answer := invalid
	if shape, valid := entries[entry]; valid {
		round, err := throw(shape, seed)
		if err != nil {
			return err
		}
		answer = fmt.Sprintf("Player chose %s.\nComputer chose %s.\n%s\n", round.A, round.B, verdict(round))
	}
	_, err = io.WriteString(out, answer)
	return err
}

// readEntry returns the first line, trimmed and in lower case. It gives up on
// a line of 64 KiB, which counts as an empty one.
func readEntry(in io.Reader) (string, error) {
	lines := bufio.NewScanner(in)
	scanned := lines.Scan()
	switch {
	case scanned:
		return strings.ToLower(strings.TrimSpace(lines.Text())), nil
	case errors.Is(lines.Err(), bufio.ErrTooLong):
		return "", nil
	case lines.Err() != nil:
		return "", lines.Err()
	default:
		return "", errNoEntry
	}
}

// throw plays the first round of a new solo game.
func throw(shape rpsls.Shape, seed engine.Seed) (rpsls.Round, error) {
	session := engine.Start(rpsls.Classic(), engine.Setup{Seats: 1}, seed)
	_, err := session.Step(engine.Input{Kind: engine.Move, Seat: player, Move: string(shape), Args: json.RawMessage(`{"round":1}`)})
	return session.View(player).(rpsls.View).Last, err
}

func verdict(round rpsls.Round) string {
	switch round.Winner {
	case rpsls.Tie:
		return "Tie!"
	case player:
		return beats(round.A, round.B) + ", Player wins!"
	default:
		return beats(round.B, round.A) + ", Computer wins!"
	}
}

func beats(winner, loser rpsls.Shape) string {
	return fmt.Sprintf("%s%s beats %s", strings.ToUpper(string(winner[:1])), winner[1:], loser)
}
