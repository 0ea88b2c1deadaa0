package core

import (
	"slices"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
)

const (
	maxSeats = 26
	// maxRemoved is how many former players a summary names, and maxBanned how many of the host's removals hold.
	maxRemoved = 8
	maxBanned  = 200
)

var (
	errNotHost = wire.ErrNotAllowed.Errorf("Only the host of a room can do that.")

	botNames = []string{
		"Bolt", "Cog", "Diode", "Gizmo", "Pixel", "Rivet", "Servo", "Widget", "Amp", "Byte", "Chip", "Dynamo", "Flux",
		"Gasket", "Hex", "Ion", "Joule", "Kilo", "Lumen", "Magnet", "Nano", "Ohm", "Piston", "Quartz", "Relay", "Sprocket",
	}
)

// newBot returns a seat for a computer player, under a name that no other seat has.
func (s *Summary) newBot(id string, state SeatState) Seat {
	for _, name := range botNames {
		if !slices.ContainsFunc(s.Seats, func(seat Seat) bool { return seat.Bot == name }) {
			return Seat{Player: id, State: state, Bot: name}
		}
	}
	return Seat{Player: id, State: state, Bot: botNames[0]}
}

func (r *Room) join(player, name string) (engine.Effect, error) {
	switch g := &r.game; {
	case g.Host == "":
		return engine.Unchanged, wire.ErrNotAllowed.Errorf("Everybody has left this room.")
	case slices.Contains(g.Banned, player):
		return engine.Unchanged, wire.ErrNotAllowed.Errorf("The host has removed you from this room.")
	}
	r.newcomer = name
	return r.admit(Seat{Player: player, State: Waiting})
}

func (r *Room) addBot() (engine.Effect, error) {
	if _, hasBot := r.game.rules.(engine.BotPlayer); !hasBot {
		return engine.Unchanged, wire.ErrNotAllowed.Errorf("%s has no computer player.", r.game.rules.Info().Title)
	}
	return r.admit(r.game.newBot(ids.From(r.config.Random), Waiting))
}

// admit gives a player their old seat or a new one: in the running game if that takes players, and otherwise in the next.
func (r *Room) admit(newcomer Seat) (engine.Effect, error) {
	g := &r.game
	seat := g.SeatOf(newcomer.Player)
	switch {
	case seat < 0 || g.Seats[seat].State == Left:
		if err := r.makeRoom(seat < 0); err != nil {
			return engine.Unchanged, err
		}
	case !r.vacant(seat) || g.Seats[seat].State == Waiting:
		return engine.Unchanged, nil
	}
	seat = r.seatFor(newcomer.Player)
	if seat == len(g.Seats) {
		g.setSeats(append(slices.Clone(g.Seats), newcomer))
	} else if former := g.Seats[seat]; former.Player != newcomer.Player {
		g.setSeats(slices.Replace(slices.Clone(g.Seats), seat, seat+1, newcomer))
	}
	g.apply(seat, rejoin)
	if r.vacant(seat) {
		g.apply(seat, dropIn)
		must(r.input(engine.Input{Kind: engine.Join, Seat: engine.SeatAt(seat)}))
	}
	g.Epoch++
	return engine.Changed, nil
}

// vacant reports whether the running game would take a player into a seat.
func (r *Room) vacant(seat int) bool {
	return r.game.running() && seat < r.game.rules.Info().Seats && r.game.session().Vacant(engine.SeatAt(seat))
}

// seatFor returns a player's own seat, one that its player has left to the running game, or the next new one.
func (r *Room) seatFor(player string) int {
	if own := r.game.SeatOf(player); own >= 0 {
		return own
	}
	for i, seat := range r.game.Seats {
		if seat.State == Left && r.vacant(i) {
			return i
		}
	}
	return len(r.game.Seats)
}

// makeRoom frees the place of a player who has gone, if there is no other.
func (r *Room) makeRoom(needsSeat bool) error {
	g, info := &r.game, r.game.rules.Info()
	full := wire.ErrNotAllowed.Errorf("This room is full: %s has %d seats.", info.Title, info.Seats)
	if needsSeat && len(g.Seats) >= maxSeats && r.seatFor("") == len(g.Seats) {
		return full
	}
	if len(g.Seats)-r.count(Left) < info.Seats {
		return nil
	}
	for i, seat := range g.Seats {
		if seat.State != Left && (!g.running() || !seat.State.inGame()) && seat.Player != g.Host && r.seats[i].gone(r.now) {
			r.remove(i)
			return nil
		}
	}
	return full
}

func (r *Room) kick(player string) (engine.Effect, error) {
	g := &r.game
	seat := g.SeatOf(player)
	switch {
	case (seat < 0 || g.Seats[seat].State == Left) && slices.Contains(g.Removed, player) && !slices.Contains(g.Banned, player):
		g.Banned, g.rewrite = withLast(g.Banned, player, maxBanned), true // or leaving first would dodge the ban
		return engine.Changed, nil
	case seat < 0 || g.Seats[seat].State == Left:
		return engine.Unchanged, wire.ErrNotFound.Errorf("That player is not in this room.")
	case player == g.Host:
		return engine.Unchanged, wire.ErrNotAllowed.Errorf("You cannot remove yourself. Leave instead.")
	case g.Seats[seat].Bot == "":
		g.Banned = withLast(g.Banned, player, maxBanned)
	}
	r.remove(seat)
	return engine.Changed, nil
}

// remove takes a player out of the room, by forfeit if they are in its game. A seat that the game knows stays until the next.
func (r *Room) remove(seat int) {
	g, leaver := &r.game, r.game.Seats[seat]
	if g.running() && leaver.State.inGame() {
		must(r.input(engine.Input{Kind: engine.Forfeit, Seat: engine.SeatAt(seat)}))
	}
	if leaver.State == Waiting {
		g.setSeats(slices.Delete(slices.Clone(g.Seats), seat, seat+1))
	} else {
		g.apply(seat, leave)
	}
	if g.Hosted && leaver.Bot == "" {
		g.Removed = withLast(g.Removed, leaver.Player, maxRemoved)
	}
	if leaver.Player == g.Host {
		g.Host = r.nextHost()
	}
	g.Epoch++
}

// withLast returns a new list that ends in item, and drops the oldest to stay within limit.
func withLast(list []string, item string, limit int) []string {
	return append(slices.Clone(list[max(0, len(list)+1-limit):]), item)
}

// nextHost returns the first other person in the room, one who is here if there is any, or "".
func (r *Room) nextHost() (next string) {
	for _, seat := range r.game.Seats {
		if seat.Player == r.game.Host || seat.Bot != "" || seat.State == Left {
			continue
		}
		if here := r.presenceOf(seat.Player); here != nil && here.watching() {
			return seat.Player
		}
		if next == "" {
			next = seat.Player
		}
	}
	return next
}

// hasSuccessor reports whether somebody is here to take the host's role.
func (r *Room) hasSuccessor() bool {
	next := r.presenceOf(r.nextHost())
	return next != nil && next.watching()
}

func (r *Room) passHost() (engine.Effect, error) {
	r.game.Host, r.game.rewrite = r.nextHost(), true
	return engine.Changed, nil
}

// startHosted begins a game with those who have neither left nor gone.
func (r *Room) startHosted() (engine.Effect, error) {
	g, info := &r.game, r.game.rules.Info()
	var staying []Seat
	removed := g.Removed
	for i, seat := range g.Seats {
		if seat.State != Left && r.seats[i].gone(r.now) {
			removed = withLast(removed, seat.Player, maxRemoved)
		} else if seat.State != Left {
			seat.State = after(seat.State, regroup)
			staying = append(staying, seat)
		}
	}
	if len(staying) < info.MinSeats {
		return engine.Unchanged, wire.ErrNotAllowed.Errorf("%s needs at least %d players, and there are %d.", info.Title, info.MinSeats, len(staying))
	}
	g.Removed = removed
	g.setSeats(staying)
	r.begin()
	return engine.Changed, nil
}
