package wire

// History is one page of a player's finished games.
type History struct {
	// Games are the newest first.
	Games []PastGame `json:"games"`
	// Next asks for the page after this one, as [Request.Before]. The last page has none.
	Next string `json:"next,omitempty"`

	// Total counts the player's matches, and Opponents those with each person, the most played first. Only the first page has them.
	Total     Tally      `json:"total,omitzero"`
	Opponents []Opponent `json:"opponents,omitempty"`
	// Partial says that those two leave out the oldest games of a very long history, or the rarest opponents.
	Partial bool `json:"partial,omitempty"`
}

// PastGame is a finished game in a [History].
type PastGame struct {
	Game string `json:"game"`
	// Players are the others in a match, by id.
	Players map[string]Player `json:"players,omitempty"`
	// Result has no ranks and no winner in a solo game.
	Result Result `json:"result"`
}

// Tally counts a player's matches by how they ended. An abandoned match is not counted.
type Tally struct {
	Wins   int `json:"wins"`
	Losses int `json:"losses"`
	Draws  int `json:"draws"`
}

// Opponent is a player's record against somebody. A win is a match in which the player ranked above them.
type Opponent struct {
	Person
	Tally
}
