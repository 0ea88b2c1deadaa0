// Package players keeps what is stored about each player: a name, rooms and
// challenges. The store has no transactions, so each change is decided on one
// key, and the players' lists are then brought into line in a way that is safe to repeat.
package players

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/names"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

const (
	maxRunningMatches = 10
	// maxEndedMatches bounds the list of a bot that finishes matches faster than they expire.
	maxEndedMatches  = 50
	endedMatchListed = 10 * time.Minute
)

// Player is a player as stored. One that has been handed out is never changed.
type Player struct {
	// Name is empty until the player chooses one.
	Name string    `json:"name,omitempty"`
	Seen time.Time `json:"seen"`
	// User is the player's id in the host's own login.
	User string `json:"user,omitempty"`
	// Solo is the player's one room of each game.
	Solo       map[string]string `json:"solo,omitempty"`
	Matches    map[string]match  `json:"matches,omitempty"`
	Challenges map[string]offer  `json:"challenges,omitempty"`
	// Unanswered is whom the player has lately challenged with no match coming of it.
	Unanswered []attempt `json:"unanswered,omitempty"`
}

type match struct {
	Game      string                 `json:"game"`
	Challenge string                 `json:"challenge,omitempty"`
	Others    map[string]wire.Player `json:"others"`
	Epoch     int                    `json:"epoch"`
	// Until is when a match that is no longer running leaves the list.
	Until time.Time `json:"until,omitzero"`
	// Left hides the entry, which stays so that a late update cannot bring it back.
	Left bool `json:"left,omitempty"`
}

type offer struct {
	wire.Challenge
	Expires time.Time `json:"expires"`
}

type attempt struct {
	To string    `json:"to"`
	At time.Time `json:"at"`
}

var documents = store.Kind[Player]{Name: "player", Version: 1}

// NameOf returns the name that the player, whose id this is, goes by.
func (p *Player) NameOf(id string) string {
	if p.Name == "" {
		return names.Generated(id)
	}
	return p.Name
}

// View returns the player's "me", and when something in it next expires.
func (p *Player) View(id string, now time.Time) (me wire.Me, expires time.Time) {
	me = wire.Me{ID: id, Name: p.NameOf(id), Rooms: map[string]wire.MyRoom{}, Challenges: map[string]wire.Challenge{}}
	for game, room := range p.Solo {
		me.Rooms[room] = wire.MyRoom{Game: game}
	}
	for room, m := range p.Matches {
		if !m.Left && !loop.Due(m.Until, now) {
			me.Rooms[room] = wire.MyRoom{Game: m.Game, Challenge: m.Challenge, Players: m.Others, Over: !m.Until.IsZero()}
			expires = loop.Earliest(expires, m.Until)
		}
	}
	for challenge, o := range p.Challenges {
		if !loop.Due(o.Expires, now) {
			me.Challenges[challenge] = o.Challenge
			expires = loop.Earliest(expires, o.Expires)
		}
	}
	return me, expires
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

// Rooms returns the ids of all rooms in which the player is known to have a seat, those they left included.
func (p *Player) Rooms() []string {
	return slices.AppendSeq(slices.Collect(maps.Values(p.Solo)), maps.Keys(p.Matches))
}

// MayPlay returns an error if the player has no room for another running match.
func (p *Player) MayPlay() error {
	if p.Running() >= maxRunningMatches {
		return wire.ErrNotAllowed.Errorf("You are already in %d running matches. Finish or leave one first.", maxRunningMatches)
	}
	return nil
}

// tidy drops what has expired, and makes the maps ready for writing.
func (p *Player) tidy(now time.Time) {
	p.Solo, p.Matches, p.Challenges = writable(p.Solo), writable(p.Matches), writable(p.Challenges)
	maps.DeleteFunc(p.Challenges, func(_ string, o offer) bool { return loop.Due(o.Expires, now) })
	maps.DeleteFunc(p.Matches, func(_ string, m match) bool { return loop.Due(m.Until, now) })
	p.Unanswered = slices.DeleteFunc(p.Unanswered, func(a attempt) bool { return now.Sub(a.At) >= pesterWindow })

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
