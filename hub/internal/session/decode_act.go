package session

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/throwdown-games/throwdown/client/wire"
)

// decoder reads one connection's frames. It keeps the texts of the last moves, which the next
// mostly repeats, so that a key press allocates nothing. The newest come first.
type decoder struct {
	topics [1]string
	moves  [4]string
	args   json.RawMessage
}

// decodeAct reads a move as programs write it, with no spaces or escapes.
// For any other frame it reports false, and leaves request as it was.
// With encoding/json alone, 200 Tetris games at 2 moves a second take 10 to 18% more CPU.
func (d *decoder) decodeAct(frame []byte, request *wire.Request) bool {
	var act wire.Request
	rest, ok := bytes.CutPrefix(frame, []byte(`{"`))
	for ok && len(rest) > 0 {
		var key []byte
		key, rest, ok = bytes.Cut(rest, []byte(`":`))
		if !ok || len(rest) == 0 {
			return false
		}
		end := bytes.IndexAny(rest, ",}")
		if rest[0] == '{' {
			end = bytes.IndexByte(rest, '}') + 1
		}
		if end <= 0 || !d.setActField(&act, key, rest[:end]) {
			return false
		}
		rest = rest[end:]
		if string(rest) == "}" && act.Op == "act" {
			*request = act
			return true
		}
		rest, ok = bytes.CutPrefix(rest, []byte(`,"`))
	}
	return false
}

func (d *decoder) setActField(act *wire.Request, key, value []byte) bool {
	switch string(key) {
	case "id":
		id, err := strconv.ParseInt(string(value), 10, 64)
		act.ID = id
		return err == nil && value[0] >= '1'
	case "seq":
		seq, err := strconv.ParseInt(string(value), 10, 64)
		act.Seq = seq
		return err == nil && value[0] >= '1'
	case "op":
		act.Op = "act"
		return string(value) == `"act"`
	case "topic":
		act.Topic = recall(d.topics[:], plainText(value))
		return act.Topic != ""
	case "move":
		act.Move = recall(d.moves[:], plainText(value))
		return act.Move != ""
	case "args":
		if !bytes.Equal(value, d.args) {
			if value[0] != '{' || !json.Valid(value) {
				return false
			}
			d.args = slices.Clip(bytes.Clone(value))
		}
		act.Args = d.args
		return true
	}
	return false
}

// recall returns text as a string, which is one of recent if it can be.
func recall(recent []string, text []byte) string {
	for _, known := range recent {
		if known == string(text) {
			return known
		}
	}
	copy(recent[1:], recent)
	recent[0] = string(text)
	return recent[0]
}

// plainText returns the text of a JSON string that needs no unescaping, or else nil.
func plainText(value []byte) []byte {
	if len(value) < 2 || value[0] != '"' || value[len(value)-1] != '"' {
		return nil
	}
	text := value[1 : len(value)-1]
	for _, c := range text {
		if c < ' ' || c == '"' || c == '\\' {
			return nil
		}
	}
	return text
}
