// Package op names what can be asked of a topic.
package op

import "encoding/json"

// Op is what a request asks for.
type Op int

// The ops mean what they do in the protocol. Their numbers pass between nodes, so new ones go last.
const (
	Watch Op = iota
	Unwatch
	Act
	Start
	Restart
	Leave
	// HandOver makes another node the owner.
	HandOver
	Withdraw
	// Stop is answered once the game can change no more. It is then saved exactly as it stands.
	Stop
	// Join takes a seat in a room with a host, or enters a tournament.
	Join
	AddBot
	Kick
	// End is the server's own, and ends a running match with no winner, or a tournament.
	End
	Finish
	ResetName
	// Report tells a tournament that the match in Subject has ended.
	Report
	// Standings asks a tournament for its whole field.
	Standings
	// Expel is the server's own Leave for a player, who forfeits.
	Expel
	// Describe asks a room for its summary. Unlike the stored one, that never has a result which a failed save then takes back.
	Describe
)

// Details are what some ops need besides.
type Details struct {
	Move string          `json:"move,omitempty"`
	Args json.RawMessage `json:"args,omitempty"`
	Seq  int64           `json:"seq,omitempty"`
	// Subject is the node to hand over to, the player to remove, or the name of one who joins.
	Subject string `json:"subject,omitempty"`
	// Unawaited says that the client wants to hear only of failure, so the answer need not wait for a view.
	Unawaited bool `json:"unawaited,omitempty"`
}
