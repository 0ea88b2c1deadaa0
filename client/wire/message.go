// Package wire holds the messages and views of the Throwdown protocol, and the
// merge patches that keep a view current. docs/protocol.md is the reference.
package wire

import "encoding/json"

// Subprotocol is the WebSocket subprotocol that a client may ask for.
const Subprotocol = "throwdown.v1"

// CompactSubprotocol is [Subprotocol] with patches in binary frames. A client offers both.
const CompactSubprotocol = "throwdown.v1.cbor"

// CloseBarred is the close code for a player who is banned or deleted. The reason says which. Do not reconnect.
const CloseBarred = 4003

// CloseDenied is the close code for a refused login, sent only to a client that offers a key or a token as a subprotocol. Do not reconnect.
const CloseDenied = 4001

// The topics that are not rooms.
const (
	TopicMe    = "me"
	TopicLobby = "lobby"
)

// The types of a [Message].
const (
	TypeState = "state"
	TypePatch = "patch"
	TypeOK    = "ok"
	TypeError = "error"
	TypeGone  = "gone"
	TypeKey   = "key"
)

// Request is one frame from a client. Which fields it needs depends on Op.
type Request struct {
	ID        int64           `json:"id,omitempty"`
	Op        string          `json:"op"`
	Topic     string          `json:"topic,omitempty"`
	Game      string          `json:"game,omitempty"`
	Move      string          `json:"move,omitempty"`
	Args      json.RawMessage `json:"args,omitempty"`
	Name      *string         `json:"name,omitempty"`
	To        *string         `json:"to,omitempty"`
	Challenge string          `json:"challenge,omitempty"`
	Options   map[string]int  `json:"options,omitempty"`
	Player    string          `json:"player,omitempty"`
	// Title and Seconds describe a new tournament, and Code finds one.
	Title   string `json:"title,omitempty"`
	Seconds int    `json:"seconds,omitempty"`
	Code    string `json:"code,omitempty"`
	// Before is the Next of a page of [History].
	Before string `json:"before,omitempty"`
	// Seq is the client's own number for a move, which its view then shows as Ack.
	Seq int64 `json:"seq,omitempty"`
}

// Message is one frame from the server. Which fields it has depends on Type and on the request.
type Message struct {
	Type string `json:"type"`
	// Re is the id of the request that this message answers.
	Re    int64  `json:"re,omitempty"`
	Topic string `json:"topic,omitempty"`
	Seq   int64  `json:"seq,omitempty"`
	// Key is a new player's secret, for a client that has asked for one in place of a cookie.
	Key string `json:"key,omitempty"`
	// Data is the view in a state, and the merge patch in a patch.
	Data json.RawMessage `json:"data,omitempty"`
	// Events are the game's one-off values that come with a patch.
	Events []json.RawMessage `json:"events,omitempty"`

	// Code is the kind of an error or, in an ok, a new tournament's code.
	Code    Code   `json:"code,omitempty"`
	Message string `json:"message,omitempty"`

	Challenge string            `json:"challenge,omitempty"`
	Game      string            `json:"game,omitempty"`
	Options   map[string]int    `json:"options,omitzero"`
	From      Person            `json:"from,omitzero"`
	Status    ChallengeStatus   `json:"status,omitempty"`
	Players   map[string]Player `json:"players,omitzero"`
	// More says that Players was cut short.
	More bool `json:"more,omitempty"`

	History *History `json:"history,omitempty"`
}
