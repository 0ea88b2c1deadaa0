package tui

import (
	"fmt"
	"slices"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
)

// prompt says what a duel is waiting for, and what the player can do about it.
func prompt(r *room, width int) []string {
	if r.Status == wire.Over {
		return ending(r, width)
	}
	var lines []string
	near, far := r.sides()
	for _, seat := range []string{near, far} {
		if news := seatNews(r, seat); seat != r.You && news != "" {
			lines = append(lines, wrap(news, width)...)
		}
	}
	if r.DeadlineIn > 0 {
		lines = append(lines, timeLeft(r))
	}
	if r.You == "" {
		return lines
	}
	if r.State.Pick != "" {
		return append(lines, "You picked "+accent.Render(label(r.State.Pick))+".")
	}
	var keys []string
	for _, c := range choices(r.Game) {
		keys = append(keys, accent.Render("["+c.key+"]")+" "+c.label)
	}
	return slices.Concat(lines, flow(keys, width))
}

func timeLeft(r *room) string {
	const lastCall = 5
	text := fmt.Sprintf("%d s left", r.DeadlineIn)
	if r.State.Pick == "" && r.DeadlineIn <= min(lastCall, (r.State.Clock+1)/2) {
		return bad.Render(text + "!")
	}
	return text
}

func seatNews(r *room, seat string) string {
	switch player := r.Seats[seat]; {
	case !r.isMatch():
		return ""
	case player.ForfeitIn > 0:
		return warn.Render(fmt.Sprintf("%s is away, and forfeits in %d s.", r.name(seat), player.ForfeitIn))
	case player.Away:
		return warn.Render(r.name(seat) + " is away.")
	case r.State.Picked[engine.Seat(seat)]:
		return r.name(seat) + " has picked."
	}
	return faint.Render(r.name(seat) + " is choosing…")
}

func ending(r *room, width int) []string {
	result := warn.Render("The match ended with no winner.")
	switch {
	case r.Winner != "" && r.State.Scores[engine.Seat(r.Winner)] >= r.State.FirstTo:
		result = outcome(r, r.Winner, "match!")
	case r.Reason == wire.Timeout && r.Winner == "":
		result = warn.Render("Nobody picked for two rounds. It is a draw.")
	case r.Reason == wire.Timeout:
		result = "Nobody picked for two rounds. " + outcome(r, r.Winner, "match.")
	case r.Winner != "":
		result = outcome(r, r.Winner, "match by forfeit.")
	}
	near, far := r.sides()
	switch {
	case r.You == "":
	case r.Seats[far].Left:
		result += "\n" + r.name(far) + " has left."
	case r.Seats[near].Rematch:
		result += "\nWaiting for " + r.name(far) + " to agree to a rematch… " + accent.Render("[w]") + " Withdraw"
	case r.Seats[far].Rematch:
		result += "\n" + r.name(far) + " wants a rematch. " + accent.Render("[enter]") + " Accept"
	default:
		result += "\n" + accent.Render("[enter]") + " Rematch"
	}
	return wrap(result, width)
}
