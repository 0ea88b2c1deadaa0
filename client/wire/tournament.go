package wire

// Tournament is the view of a tournament.
type Tournament struct {
	Game    string         `json:"game"`
	Options map[string]int `json:"options"`
	Title   string         `json:"title"`
	// Host is the id of the player who made it.
	Host string `json:"host"`
	Code string `json:"code"`
	// Status is Ready, Playing or Over.
	Status Status `json:"status"`
	// Seconds is its length, and EndsIn what is left of that.
	Seconds int `json:"seconds"`
	EndsIn  int `json:"ends_in"`
	// ClosesIn is the number of seconds that the last matches have left, once time is up.
	ClosesIn int `json:"closes_in,omitempty"`
	// Players counts the whole field, and Matches those that are under way.
	Players int `json:"players"`
	Matches int `json:"matches"`
	// Featured is the room of a match that is worth watching.
	Featured string `json:"featured,omitempty"`
	// Standings has the first 50 players by id, or the latest 50 before the start, and the viewer.
	Standings map[string]Standing `json:"standings,omitzero"`
	// Stalled is as in a [Room].
	Stalled bool `json:"stalled,omitempty"`

	// Match is the room of the viewer's match, until it has been counted.
	Match string `json:"match,omitempty"`
	// Last is the viewer's latest match that has been.
	Last CountedMatch `json:"last,omitzero"`
	// Removed says that the host has removed the viewer.
	Removed bool `json:"removed,omitempty"`
}

// Standing is how a player stands in a tournament.
type Standing struct {
	Name   string `json:"name"`
	Points int    `json:"points"`
	// Place counts from 1. No two players share one.
	Place  int      `json:"place"`
	Played int      `json:"played"`
	Wins   int      `json:"wins"`
	State  Activity `json:"state,omitempty"`
}

// Activity is what a player is doing in a tournament that is not over.
type Activity string

// Only a player who is waiting can be paired.
const (
	Waiting Activity = "waiting"
	InMatch Activity = "playing"
	OnBreak Activity = "break"
	Away    Activity = "away"
)

// CountedMatch is a tournament's match, and what it gave one player.
type CountedMatch struct {
	Room   string `json:"room"`
	Points int    `json:"points"`
}

// MyTournament is a tournament that the player hosts or has entered.
type MyTournament struct {
	Game  string `json:"game"`
	Title string `json:"title"`
	Host  bool   `json:"host,omitempty"`
	Over  bool   `json:"over,omitempty"`
}
