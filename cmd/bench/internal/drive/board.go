package drive

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine/tetris"
)

const (
	left  = -1
	right = 1
)

// board is a connection's view of one Tetris room.
type board struct {
	Status string      `json:"status"`
	State  tetris.View `json:"state"`
}

// envelope is what a message says besides a view.
type envelope struct {
	Type, Topic, Message string
	Code                 wire.Code
	Re                   int
	Data                 *board
}

func (e envelope) isUpdate() bool { return e.Type == wire.TypePatch || e.Type == wire.TypeState }

func (e envelope) err() error {
	if e.Type == wire.TypeError || e.Type == wire.TypeGone {
		return fmt.Errorf("the server sent %s %s: %s", e.Type, string(e.Code), e.Message)
	}
	return nil
}

// apply merges a message into the board. One about the topic "me" gives an empty envelope.
func (b *board) apply(message []byte) (envelope, error) {
	has := func(text string) bool { return bytes.Contains(message, []byte(text)) }
	if has(`"topic":"me"`) {
		return envelope{}, nil
	}
	if !has(`"type":"patch"`) || has(`"n":`) || has(`"status":`) {
		e := envelope{Data: b}
		err := json.Unmarshal(message, &e)
		return e, err
	}
	// Nearly every message only shifts the piece. Decoding those in full would make the load the limit.
	piece := &b.State.Piece
	piece.X, piece.Y = field(message, `"x":`, piece.X), field(message, `"y":`, piece.Y)
	return envelope{Type: wire.TypePatch, Re: field(message, `"re":`, 0)}, nil
}

func field(message []byte, key string, absent int) int {
	if _, value, found := bytes.Cut(message, []byte(key)); found {
		return number(value)
	}
	return absent
}

// steer picks a free direction for the piece once it has shifted by ahead, or 0 if
// there is none. It keeps to heading unless the next tick could block the move
// or wedge the piece.
func (b *board) steer(ahead, heading int) int {
	if b.Status != "playing" {
		return 0
	}
	if !b.fits(ahead, 1) {
		heading = right // should it land first, the next piece is against the left wall
	}
	free := 0
	for _, dx := range [...]int{heading, -heading} {
		x := ahead + dx
		if !b.fits(x, 0) {
			continue
		}
		if !b.fits(ahead, 1) || b.fits(x, 1) {
			return dx
		}
		if free == 0 {
			free = dx
		}
	}
	return free
}

func (b *board) fits(dx, dy int) bool {
	for _, cell := range b.State.Piece.Cells() {
		x, y := cell.X+dx, cell.Y+dy
		if x < 0 || x >= tetris.Width || y >= tetris.Height || (y >= 0 && b.State.Rows[y][x] != '.') {
			return false
		}
	}
	return true
}
