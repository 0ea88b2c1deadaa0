package wire

// Me is the view of the topic "me": the player, and what they take part in.
type Me struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Queue is the game for which the player awaits a quick match.
	Queue      string               `json:"queue,omitempty"`
	Rooms      map[string]MyRoom    `json:"rooms"`
	Challenges map[string]Challenge `json:"challenges"`
}

// MyRoom is a room in which the player has a seat.
type MyRoom struct {
	Game      string `json:"game"`
	Challenge string `json:"challenge,omitempty"`
	// Players are the others in a match, by id. A solo room has none.
	Players map[string]Player `json:"players,omitempty"`
	// Over marks a finished match.
	Over bool `json:"over,omitempty"`
}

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
	// Page is the path of the game's own web page, if it has one.
	Page string `json:"page,omitempty"`
}

// Listing is a running game that can be watched.
type Listing struct {
	Game     string `json:"game"`
	Title    string `json:"title"`
	Watchers int    `json:"watchers"`
}

// Status is how a room stands.
type Status string

// Only a ticking game is ever paused: while one of its players is away.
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
	Winner   string          `json:"winner,omitempty"`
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
}
