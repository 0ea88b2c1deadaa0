package core

import (
	"encoding/json"
	"io"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/journal"
	"github.com/throwdown-games/throwdown/hub/internal/names"
)

// Summary is the part of a room that its players' lists are made from. A copy shares nothing that changes.
type Summary struct {
	Game      string `json:"game"`
	Challenge string `json:"challenge,omitempty"`
	// Tournament is the one that paired this match.
	Tournament string `json:"tournament,omitempty"`
	// Masked go by their generated names here, whatever they have chosen.
	Masked []string `json:"masked,omitempty"`
	// Key is the embedding host's own name for a match that it started.
	Key   string `json:"key,omitempty"`
	Seats []Seat `json:"seats"`
	// Hosted marks a room that people come to and go from. Its Host is empty once they have all left.
	Hosted bool   `json:"hosted,omitempty"`
	Host   string `json:"host,omitempty"`
	// Removed is the last few who have gone from it, and whose lists must follow.
	Removed []string `json:"removed,omitempty"`
	// Epoch rises whenever the lists must change, so that a late update can be told from a new one.
	Epoch int       `json:"epoch"`
	Ended time.Time `json:"ended,omitzero"`
	// Result is set once a match is over.
	Result *wire.Result `json:"result,omitempty"`
	// Finished counts its games that have ended, of which LastRecord is the latest.
	Finished   int    `json:"finished,omitempty"`
	LastRecord string `json:"last_record,omitempty"`
	// SetAside marks a room whose game panicked. It is kept as evidence, and never opened again.
	SetAside bool `json:"set_aside,omitempty"`
}

// Solo reports whether this is one player's own room, and not a match.
func (s *Summary) Solo() bool { return len(s.Seats) == 1 && !s.Hosted }

// final reports whether the room is for one game only.
func (s *Summary) final() bool { return s.Tournament != "" || s.Key != "" }

// SeatOf returns the index of a player's seat, or -1.
func (s *Summary) SeatOf(player string) int {
	return slices.IndexFunc(s.Seats, func(seat Seat) bool { return seat.Player == player })
}

// Players returns the people who have seats.
func (s *Summary) Players() []string {
	players := []string{}
	for _, seat := range s.Seats {
		if seat.Bot == "" {
			players = append(players, seat.Player)
		}
	}
	return players
}

// Seat is a player's place in a room.
type Seat struct {
	Player string    `json:"player"`
	State  SeatState `json:"state"`
	// Bot is the name of a computer player.
	Bot string `json:"bot,omitempty"`
}

// UnmarshalJSON also reads format 1, which has three flags in place of a state.
func (s *Seat) UnmarshalJSON(data []byte) error {
	var stored struct {
		Player, Bot         string
		State               SeatState
		Came, Rematch, Left bool
	}
	err := json.Unmarshal(data, &stored)
	*s = Seat{stored.Player, stored.State, stored.Bot}
	switch {
	case s.State != "":
	case stored.Left:
		s.State = Left
	case stored.Rematch:
		s.State = Offering
	case stored.Came:
		s.State = Seated
	default:
		s.State = Expected
	}
	return err
}

// Ownership says which node may write a room.
type Ownership struct {
	Owner string `json:"owner,omitempty"`
	// Term rises with each change of owner, so that a node that gets a room back cannot write from its old copy.
	Term int `json:"term,omitempty"`
}

// Document is a room as it is stored.
type Document struct {
	Summary
	Ownership
	RulesVersion int            `json:"rules_version"`
	Options      engine.Options `json:"options"`
	Saved        time.Time      `json:"saved"`
	// Banned is whom the host has removed.
	Banned []string `json:"banned,omitempty"`

	// The game in progress. A room that is ready has no snapshot.
	Seed     engine.Seed     `json:"seed"`
	Snapshot json.RawMessage `json:"snapshot,omitempty"`
	Journal  journal.Journal `json:"journal"`
	// Unapplied is how many bytes at the end of the journal came after the snapshot.
	Unapplied int   `json:"unapplied,omitempty"`
	LastInput int64 `json:"last_input"` // Unix milliseconds
	// Founders is how many seats it began with, in a room with a host.
	Founders int      `json:"founders,omitempty"`
	Deadline Deadline `json:"deadline,omitzero"`
	Record   string   `json:"record,omitempty"`
}

func (d *Document) shownName(player, name string) string {
	if slices.Contains(d.Masked, player) {
		return names.Masked(player, name)
	}
	return name
}

// Extend takes the inputs that were appended to the stored room.
func (d *Document) Extend(appended []byte) {
	d.Journal.Packed, d.Unapplied = append(d.Journal.Packed, appended...), d.Unapplied+len(appended)
}

// Chunk is a part of a long game's journal, as it is stored. It never changes.
type Chunk struct {
	ID      string          `json:"-"`
	Journal journal.Journal `json:"journal"`
	// Game is the [GameID] of its game, and Room is set by whoever files it.
	Game  string    `json:"game"`
	Room  string    `json:"room"`
	Saved time.Time `json:"saved"`
}

// GameID names the game that has a seed, and does not give the seed away.
func GameID(seed engine.Seed) string { return ids.Derive(string(seed[:])) }

// Finished is a finished game as it is stored: its inputs are in the journal, not in the record.
type Finished struct {
	ID      string          `json:"-"`
	Record  engine.Record   `json:"record"`
	Journal journal.Journal `json:"journal"`
	Ended   time.Time       `json:"ended"`
	// Room is set if the record's id was shown before its room was saved.
	Room string `json:"room,omitempty"`
	// Key is its room's. Number counts that room's games from 1, and Previous is the record of the one before.
	Key      string `json:"key,omitempty"`
	Number   int    `json:"number,omitempty"`
	Previous string `json:"previous,omitempty"`
	// Indexed is set by whoever files it, unless that was the first release, which kept no histories.
	Indexed bool `json:"indexed,omitempty"`
	// Scores are stored in its players' histories.
	Scores map[engine.Seat]int `json:"-"`
}

// ScoresOf returns the scores of a game that is over, if it keeps any.
func ScoresOf(session *engine.Session) map[engine.Seat]int {
	scores := map[engine.Seat]int{}
	for seat := range session.Ranks() {
		if score, kept := session.Score(seat); kept {
			scores[seat] = score
		}
	}
	return scores
}

// Plan is what a new room is made from.
type Plan struct {
	Game       engine.Game
	Options    engine.Options
	Players    []string
	Masked     []string
	Bots       int
	Challenge  string
	Tournament string
	Key        string
	// Hosted makes the one player the host of a room that waits for others.
	Hosted bool
}

// Document returns the new room, or the panic of its game.
func (p Plan) Document(random io.Reader, now time.Time) (doc Document, err error) {
	info := p.Game.Info()
	doc = Document{Summary: Summary{Game: info.Name, Challenge: p.Challenge, Tournament: p.Tournament, Masked: p.Masked, Key: p.Key}, RulesVersion: info.Version, Options: p.Options}
	for _, player := range p.Players {
		doc.Seats = append(doc.Seats, Seat{Player: player, State: Expected})
	}
	for range p.Bots {
		doc.Seats = append(doc.Seats, doc.newBot(ids.From(random), Seated))
	}
	if p.Hosted {
		doc.Hosted, doc.Host, doc.Seats[0].State, doc.Epoch = true, p.Players[0], Waiting, 1
	}
	err = contain(func() {
		g := newGame(doc, p.Game)
		if !g.Hosted && (!g.Solo() || info.Ready == nil) {
			g.begin(random, now)
		}
		doc = g.document(now)
	})
	return doc, err
}
