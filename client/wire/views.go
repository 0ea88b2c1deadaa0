package wire

import "time"

// Me is the view of the topic "me": the player, and what they take part in.
type Me struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// FixedName says that the server lets nobody choose a name.
	FixedName bool `json:"fixed_name,omitempty"`
	// Notice is what the operator is telling everybody.
	Notice string `json:"notice,omitempty"`
	// Queue is the game for which the player awaits a quick match.
	Queue      string               `json:"queue,omitempty"`
	Rooms      map[string]MyRoom    `json:"rooms"`
	Challenges map[string]Challenge `json:"challenges"`
	// Tournaments is nil if there are none.
	Tournaments map[string]MyTournament `json:"tournaments,omitempty"`
}

// MyRoom is a room in which the player has a seat.
type MyRoom struct {
	Game      string `json:"game"`
	Challenge string `json:"challenge,omitempty"`
	// Tournament is the one that paired this match.
	Tournament string `json:"tournament,omitempty"`
	// Players are the others in a match, by id. A solo room has none.
	Players map[string]Player `json:"players,omitempty"`
	// Ready marks a room with a host in which the player waits for a game to begin.
	Ready bool `json:"ready,omitempty"`
	// Over marks a finished match.
	Over bool `json:"over,omitempty"`
	// Result is how a finished match ended.
	Result *Result `json:"result,omitempty"`
	// Rematch has the ids of the players who offer one.
	Rematch map[string]bool `json:"rematch,omitempty"`
}

// Result is how a match ended. It names players by id.
type Result struct {
	Winner string         `json:"winner,omitempty"`
	Reason Reason         `json:"reason"`
	Ranks  map[string]int `json:"ranks,omitempty"`
	// Scores is nil if the game keeps none.
	Scores map[string]int `json:"scores,omitempty"`
	Ended  time.Time      `json:"ended"`
	Record string         `json:"record"`
}

// Reason is why a match ended.
type Reason string

// A match is played to its end, runs out of time, or ends because a player goes: with a winner, or abandoned with none.
const (
	Played    Reason = "played"
	Forfeit   Reason = "forfeit"
	Abandoned Reason = "abandoned"
	Timeout   Reason = "timeout"
)

// Challenge is an open challenge or, without To, an invite.
type Challenge struct {
	Game    string         `json:"game"`
	Options map[string]int `json:"options"`
	From    Person         `json:"from"`
	To      Person         `json:"to,omitzero"`
}

// ChallengeStatus is what became of a challenge.
type ChallengeStatus string

// A challenge is open until exactly one of the others happens.
const (
	Open      ChallengeStatus = "open"
	Accepted  ChallengeStatus = "accepted"
	Declined  ChallengeStatus = "declined"
	Withdrawn ChallengeStatus = "withdrawn"
	Expired   ChallengeStatus = "expired"
)

// Person names a player.
type Person struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// Player is an entry in a list of players that is keyed by id.
type Player struct {
	Name string `json:"name"`
	// Busy marks a player who is in a running match.
	Busy bool `json:"busy,omitempty"`
	Bot  bool `json:"bot,omitempty"`
}

// Lobby is the view of the topic "lobby". It lists at most 50 players and 50 rooms.
type Lobby struct {
	Online  int                `json:"online"`
	Games   map[string]Game    `json:"games"`
	Players map[string]Player  `json:"players"`
	Rooms   map[string]Listing `json:"rooms"`
}

// Game is a game that the server hosts.
type Game struct {
	Title string `json:"title"`
	// Solo marks a game that can be played alone.
	Solo bool `json:"solo,omitempty"`
	// Seats is the number of players in a match, or 0 if it has no matches.
	Seats int `json:"seats,omitempty"`
	// MinSeats is set if a match may start with fewer. An invite then makes a room with a host.
	MinSeats int `json:"min_seats,omitempty"`
	// Bots marks a game that has a computer player.
	Bots bool `json:"bots,omitempty"`
	// Options is nil if the game has none. It is a pointer so that a Game can be compared.
	Options *Options `json:"options,omitempty"`
	// Page is the path of the game's own web page, if it has one.
	Page string `json:"page,omitempty"`
	// Module marks a game that brings its own drawing module.
	Module bool `json:"module,omitempty"`
}

// Options are what a challenge may choose, by name.
type Options map[string]Option

// Option is a whole number from Min to Max.
type Option struct {
	Title   string `json:"title,omitempty"`
	Default int    `json:"default"`
	Min     int    `json:"min"`
	Max     int    `json:"max"`
	// Arena is the default in a tournament, or 0 if that is Default.
	Arena int `json:"arena,omitempty"`
	// Off, if set, names the value 0. Challenges and records leave out an option that is off.
	Off string `json:"off,omitempty"`
	// Choices, if set, names each value from Min on.
	Choices []string `json:"choices,omitempty"`
}

// Listing is a running game that can be watched.
type Listing struct {
	Game     string `json:"game"`
	Title    string `json:"title"`
	Watchers int    `json:"watchers"`
}

// Status is how a room stands.
type Status string

// A game is paused while it waits for a player.
const (
	Ready   Status = "ready"
	Playing Status = "playing"
	Paused  Status = "paused"
	Over    Status = "over"
)

// Room is the view of a room, whose game has views of type S.
type Room[S any] struct {
	Game   string `json:"game"`
	Status Status `json:"status"`
	// You is the viewer's seat, and empty for a spectator.
	You      string          `json:"you,omitempty"`
	Seats    map[string]Seat `json:"seats"`
	Watchers int             `json:"watchers"`
	// Host is the host's seat, in a room that has one. Invite is what others accept to come in, and only seats see it.
	Host   string `json:"host,omitempty"`
	Invite string `json:"invite,omitempty"`
	// Final says that there can be no rematch, because a tournament or the embedding site arranged this match.
	Final bool `json:"final,omitempty"`
	// Tournament is the one that paired this match. Only seats see it.
	Tournament string `json:"tournament,omitempty"`
	// ResumesIn is the number of seconds until a paused game goes on, and DeadlineIn until the game's own deadline.
	ResumesIn  int `json:"resumes_in,omitempty"`
	DeadlineIn int `json:"deadline_in,omitempty"`
	// Ack is the Seq of the viewer's last move that the view includes, or that was refused.
	Ack    int64  `json:"ack,omitempty"`
	Winner string `json:"winner,omitempty"`
	// Ranks has each seat's place in a match that is over, from 1.
	Ranks map[string]int `json:"ranks,omitempty"`
	// Reason is why a match is over.
	Reason Reason `json:"reason,omitempty"`
	// MayAbandon says that if the viewer left now, the match would end with no winner.
	MayAbandon bool `json:"may_abandon,omitempty"`
	// MayRematch says that players have left a match that is over, and that the others can still have a rematch.
	MayRematch bool `json:"may_rematch,omitempty"`
	// Slowed says that the game stands still until the server has saved it.
	Slowed bool `json:"slowed,omitempty"`
	// Stalled says that the node that ran the room has gone or is out of reach, so the rest of the view may be out of date.
	Stalled bool `json:"stalled,omitempty"`
	// Record is the id of the finished game's record.
	Record string `json:"record,omitempty"`
	State  S      `json:"state"`
}

// Seat is a player in a room.
type Seat struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Away bool   `json:"away,omitempty"`
	// ForfeitIn is the number of seconds until an absent player forfeits, while that clock runs.
	ForfeitIn int  `json:"forfeit_in,omitempty"`
	Rematch   bool `json:"rematch,omitempty"`
	Left      bool `json:"left,omitempty"`
	// Bot marks a computer player, and a seat that one plays while its player is away.
	Bot bool `json:"bot,omitempty"`
	// Out marks a player who is out of the game, and Waiting one who has a seat in the next.
	Out     bool `json:"out,omitempty"`
	Waiting bool `json:"waiting,omitempty"`
}
