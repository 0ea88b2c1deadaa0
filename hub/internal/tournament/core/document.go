package core

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/names"
	room "github.com/throwdown-games/throwdown/hub/internal/room/core"
)

const (
	minSeconds, maxSeconds = 5, 86_400
	// maxEntrants counts those who were removed, since they stay in the document.
	maxEntrants = 2000
	// readyFor is how long a tournament waits to be started.
	readyFor = 7 * 24 * time.Hour
	// bestGroup is the size of a match in a game that leaves the choice.
	bestGroup = 4

	// Longest is how long after it was last written a tournament may still not be over.
	Longest = readyFor
)

// Document is a tournament as it is stored.
type Document struct {
	room.Ownership
	Game    string         `json:"game"`
	Options engine.Options `json:"options"`
	Group   GroupSize      `json:"group"`
	Title   string         `json:"title"`
	Host    string         `json:"host"`
	Code    string         `json:"code"`
	Seconds int            `json:"seconds"`
	Ticks   bool           `json:"ticks,omitempty"`

	Status wire.Status `json:"status"`
	// Until is when a ready tournament lapses, when a playing one's time is up, or when one that is over ended.
	Until time.Time `json:"until"`
	// Closes is when the last matches are ended. It is set once time is up.
	Closes time.Time `json:"closes,omitzero"`

	// Entrants are in the order in which they came.
	Entrants []Entrant `json:"entrants,omitempty"`
	// Matches have been paired and not yet counted. One write takes a match from here and gives its points, so it counts once.
	Matches []Match `json:"matches,omitempty"`
	Counted int     `json:"counted,omitempty"`
}

// GroupSize is how many players a match needs, and how many it should have.
type GroupSize struct {
	Min  int `json:"min"`
	Best int `json:"best"`
}

// Entrant is a player in a tournament.
type Entrant struct {
	Player string `json:"player"`
	Points int    `json:"points,omitempty"`
	Played int    `json:"played,omitempty"`
	Wins   int    `json:"wins,omitempty"`
	// Reached is the tournament's count of matches when the player last gained points.
	Reached int               `json:"reached,omitempty"`
	Last    wire.CountedMatch `json:"last,omitzero"`
	// Met is the opponents of that match, as indexes of entrants.
	Met []int `json:"met,omitempty"`
	// Ahead is how many opponents the player has had the first seat against, less how many have had it against the player.
	Ahead   int  `json:"ahead,omitempty"`
	OnBreak bool `json:"break,omitempty"`
	Removed bool `json:"removed,omitempty"`
	// Masked shows the generated name, whatever the player has chosen.
	Masked bool `json:"masked,omitempty"`
}

// Match is a room, and the indexes of its entrants.
type Match struct {
	Room  string `json:"room"`
	Seats []int  `json:"seats"`
	// Masked are those of them who were masked when it was paired. Its room masks them too.
	Masked []int `json:"masked,omitempty"`
}

// clone shares only the lists of indexes, which never change.
func (d *Document) clone() *Document {
	twin := *d
	twin.Entrants, twin.Matches = slices.Clone(d.Entrants), slices.Clone(d.Matches)
	return &twin
}

// overtime is what the matches under way get once time is up. Players cannot hurry a game that ticks.
func (d *Document) overtime() time.Duration {
	if d.Ticks {
		return time.Minute
	}
	return 30 * time.Second
}

func (d *Document) indexOf(player string) int {
	return slices.IndexFunc(d.Entrants, func(e Entrant) bool { return e.Player == player })
}

// ranking returns the indexes of those in the standings, from the first place down.
func (d *Document) ranking() (order []int) {
	for i, e := range d.Entrants {
		if !e.Removed {
			order = append(order, i)
		}
	}
	slices.SortFunc(order, func(i, j int) int {
		a, b := &d.Entrants[i], &d.Entrants[j]
		return cmp.Or(b.Points-a.Points, b.Wins-a.Wins, a.Reached-b.Reached, i-j)
	})
	return order
}

// rooms returns the room of each entrant's match, or "".
func (d *Document) rooms() []string {
	rooms := make([]string, len(d.Entrants))
	for _, m := range d.Matches {
		for _, i := range m.Seats {
			rooms[i] = m.Room
		}
	}
	return rooms
}

func (d *Document) playersAt(indexes []int) (players []string) {
	for _, i := range indexes {
		players = append(players, d.Entrants[i].Player)
	}
	return players
}

// Players returns those in the standings, in the order in which they came.
func (d *Document) Players() (players []string) {
	for _, e := range d.Entrants {
		if !e.Removed {
			players = append(players, e.Player)
		}
	}
	return players
}

// Summary is the part of a tournament that is on its players' lists.
type Summary struct {
	Game   string      `json:"game"`
	Title  string      `json:"title"`
	Status wire.Status `json:"status"`
	// OverBy is when it ended, or will have unless its status changes first.
	OverBy time.Time `json:"over_by"`
}

// Summary returns the tournament's.
func (d *Document) Summary() Summary {
	summary := Summary{d.Game, d.Title, d.Status, d.Until}
	if d.Status == wire.Playing {
		summary.OverBy = d.Until.Add(d.overtime())
	}
	return summary
}

// Plan is what a host asks for.
type Plan struct {
	Game        engine.Info
	Options     engine.Options
	Host, Title string
	Seconds     int
}

// Document returns the new tournament without its code, or says what is wrong with the plan.
func (p Plan) Document(now time.Time) (*Document, error) {
	title, err := names.CleanTitle(p.Title)
	if err != nil {
		return nil, err
	}
	if p.Seconds < minSeconds || p.Seconds > maxSeconds {
		return nil, wire.ErrBadRequest.Errorf(`A tournament lasts from %d to %d "seconds", not %d.`, minSeconds, maxSeconds, p.Seconds)
	}
	chosen := engine.Options{}
	for name, option := range p.Game.Options {
		chosen[name] = cmp.Or(option.Arena, option.Default)
	}
	maps.Copy(chosen, p.Options)
	options, err := p.Game.Resolve(chosen)
	if err != nil {
		return nil, wire.ErrBadRequest.Errorf("%s", err)
	}
	fewest := max(2, cmp.Or(p.Game.MinSeats, p.Game.Seats))
	return &Document{
		Game: p.Game.Name, Options: options, Group: GroupSize{fewest, min(p.Game.Seats, max(fewest, bestGroup))},
		Title: title, Host: p.Host, Seconds: p.Seconds, Ticks: p.Game.Tick > 0, Status: wire.Ready, Until: now.Add(readyFor),
	}, nil
}
