// Package wire holds the messages and views of the Throwdown protocol, and the
// merge patches that keep a view current. docs/protocol.md is the reference.
package wire

import "encoding/json"

// Subprotocol is the WebSocket subprotocol that a client may ask for.
const Subprotocol = "throwdown.v1"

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
}

// Message is one frame from the server. Which fields it has depends on Type and on the request.
type Message struct {
	Type string `json:"type"`
	// Re is the id of the request that this message answers.
	Re    int64  `json:"re,omitempty"`
	Topic string `json:"topic,omitempty"`
	Seq   int64  `json:"seq,omitempty"`
	// Data is the view in a state, and the merge patch in a patch.
	Data json.RawMessage `json:"data,omitempty"`

	Code    Code   `json:"code,omitempty"`
	Message string `json:"message,omitempty"`

	Challenge string            `json:"challenge,omitempty"`
	Game      string            `json:"game,omitempty"`
	Options   map[string]int    `json:"options,omitzero"`
	From      Person            `json:"from,omitzero"`
	Status    ChallengeStatus   `json:"status,omitempty"`
	Players   map[string]Player `json:"players,omitzero"`
}
