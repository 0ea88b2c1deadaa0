// Package players keeps what is stored about each player: a name, and lists of rooms and challenges. The store has no
// transactions, so each change is decided on one key, and the lists are then brought into line in a way that is safe to repeat.
package players

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/names"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/when"
)

const (
	maxRunningMatches = 10
	// maxEndedMatches bounds the list of a bot that finishes matches faster than they expire.
	maxEndedMatches  = 50
	endedMatchListed = 10 * time.Minute
	readyRoomListed  = time.Hour
	// attemptKept is how long a challenge counts as unanswered.
	attemptKept = time.Minute
)

// Player is a player as stored. It names others by id alone. One that has been handed out is never changed.
type Player struct {
	// Name is empty until the player chooses one.
	Name string    `json:"name,omitempty"`
	Seen time.Time `json:"seen,omitzero"`
	// User is the player's id in the host's own login.
	User string `json:"user,omitempty"`
	// Assigned exempts a name that an operator gave from the policy on names, and Hidden marks one that the policy refuses.
	Assigned bool `json:"assigned,omitempty"`
	Hidden   bool `json:"hidden,omitempty"`
	Banned   bool `json:"banned,omitempty"`
	Deleted  bool `json:"deleted,omitempty"`
	// Solo is the player's one room of each game.
	Solo       map[string]string `json:"solo,omitempty"`
	Matches    map[string]match  `json:"matches,omitempty"`
	Challenges map[string]Offer  `json:"challenges,omitempty"`
	// Tournaments are those that the player hosts or has entered.
	Tournaments map[string]entry `json:"tournaments,omitempty"`
	// Unanswered is whom the player has lately challenged with no match coming of it.
	Unanswered []Attempt `json:"unanswered,omitempty"`
}

type match struct {
	Game       string           `json:"game"`
	Challenge  string           `json:"challenge,omitempty"`
	Tournament string           `json:"tournament,omitempty"`
	Others     map[string]other `json:"others"`
	Epoch      int              `json:"epoch"`
	Result     *wire.Result     `json:"result,omitempty"`
	Rematch    map[string]bool  `json:"rematch,omitempty"`
	// Until is when a match that is no longer running leaves the list.
	Until time.Time `json:"until,omitzero"`
	// Left hides the entry, which stays so that a late update cannot bring it back.
	Left bool `json:"left,omitempty"`
	// Ready says that the player waits for a host to begin a game.
	Ready bool `json:"ready,omitempty"`
}

type other struct {
	Bot    string `json:"bot_name,omitempty"`
	Left   bool   `json:"left,omitempty"`
	Masked bool   `json:"masked,omitempty"`
}

// Offer is an open challenge on a list.
type Offer struct {
	Game    string         `json:"game"`
	Options engine.Options `json:"options"`
	From    Ref            `json:"from"`
	To      Ref            `json:"to,omitzero"`
	Expires time.Time      `json:"expires"`
}

// Ref is another player.
type Ref struct {
	ID string `json:"id"`
}

// Attempt is a challenge that was made.
type Attempt struct {
	To string    `json:"to"`
	At time.Time `json:"at"`
}

var documents = store.Kind[Player]{Name: "player", Version: 2}

// NameOf returns the name that the player, whose id this is, goes by.
func (p *Player) NameOf(id string) string {
	switch {
	case p.Deleted:
		return names.Deleted
	case p.Name == "" || p.Hidden:
		return names.Generated(id)
	}
	return p.Name
}

// View returns the player's "me", and when something in it next expires. It asks nameOf about the player's Acquaintances.
func (p *Player) View(id string, nameOf func(id string) string, now time.Time) (me wire.Me, expires time.Time) {
	me = wire.Me{ID: id, Name: p.NameOf(id), Rooms: map[string]wire.MyRoom{}, Challenges: map[string]wire.Challenge{}}
	person := func(who Ref) wire.Person {
		switch who.ID {
		case "":
			return wire.Person{}
		case id:
			return wire.Person{ID: id, Name: me.Name}
		}
		return wire.Person{ID: who.ID, Name: nameOf(who.ID)}
	}
	for game, room := range p.Solo {
		me.Rooms[room] = wire.MyRoom{Game: game}
	}
	for room, m := range p.Matches {
		if m.Left || when.Due(m.Until, now) {
			continue
		}
		others := map[string]wire.Player{}
		for who, o := range m.Others {
			switch {
			case o.Bot != "":
				others[who] = wire.Player{Name: o.Bot, Bot: true}
			case o.Masked:
				others[who] = wire.Player{Name: names.Masked(who, nameOf(who))}
			default:
				others[who] = wire.Player{Name: nameOf(who)}
			}
		}
		me.Rooms[room] = wire.MyRoom{
			Game: m.Game, Challenge: m.Challenge, Tournament: m.Tournament, Players: others,
			Ready: m.Ready, Over: !m.Until.IsZero() && !m.Ready, Result: m.Result, Rematch: m.Rematch,
		}
		expires = when.Earliest(expires, m.Until)
	}
	for challenge, o := range p.Challenges {
		if !when.Due(o.Expires, now) {
			me.Challenges[challenge] = wire.Challenge{Game: o.Game, Options: o.Options, From: person(o.From), To: person(o.To)}
			expires = when.Earliest(expires, o.Expires)
		}
	}
	return me, when.Earliest(expires, p.showTournaments(&me, now))
}

// Acquaintances returns the others who are on the player's lists.
func (p *Player) Acquaintances(self string) (others []string) {
	for _, m := range p.Matches {
		for who, o := range m.Others {
			if o.Bot == "" {
				others = append(others, who)
			}
		}
	}
	for _, o := range p.Challenges {
		others = append(others, o.From.ID, o.To.ID)
	}
	slices.Sort(others)
	return slices.DeleteFunc(slices.Compact(others), func(id string) bool { return id == self || id == "" })
}

// Running counts the player's running matches.
func (p *Player) Running() (count int) {
	for _, m := range p.Matches {
		if m.Until.IsZero() {
			count++
		}
	}
	return count
}

// Waiting counts the rooms in which the player waits for a host.
func (p *Player) Waiting(now time.Time) (count int) {
	for _, m := range p.Matches {
		if m.Ready && !when.Due(m.Until, now) {
			count++
		}
	}
	return count
}

// GameOf returns the game of a room in which the player has a seat, or "".
func (p *Player) GameOf(room string) string {
	for game, solo := range p.Solo {
		if solo == room {
			return game
		}
	}
	return p.Matches[room].Game
}

// MayPlay returns an error if the player has no room for another running match.
func (p *Player) MayPlay() error {
	if p.Running() >= maxRunningMatches {
		return wire.ErrNotAllowed.Errorf("You are already in %d running matches. Finish or leave one first.", maxRunningMatches)
	}
	return nil
}

// Tidy drops what has expired, and makes the maps ready for writing.
func (p *Player) Tidy(now time.Time) {
	p.Solo, p.Matches, p.Challenges = writable(p.Solo), writable(p.Matches), writable(p.Challenges)
	maps.DeleteFunc(p.Challenges, func(_ string, o Offer) bool { return when.Due(o.Expires, now) })
	p.tidyTournaments(now)
	maps.DeleteFunc(p.Matches, func(_ string, m match) bool { return when.Due(m.Until, now) })
	p.Unanswered = slices.DeleteFunc(p.Unanswered, func(a Attempt) bool { return now.Sub(a.At) >= attemptKept })

	ended := slices.DeleteFunc(slices.Collect(maps.Keys(p.Matches)), func(room string) bool { return p.Matches[room].Until.IsZero() })
	slices.SortFunc(ended, func(a, b string) int {
		return cmp.Or(p.Matches[b].Until.Compare(p.Matches[a].Until), cmp.Compare(a, b))
	})
	for _, room := range ended[min(len(ended), maxEndedMatches):] {
		delete(p.Matches, room)
	}
}

func writable[V any](m map[string]V) map[string]V {
	if m == nil {
		return map[string]V{}
	}
	return m
}
