package session

import (
	"bytes"
	"encoding/json"
	"strconv"

	"github.com/throwdown-games/throwdown/client/wire"
)

// decodeAct reads a move as programs write it, with no spaces or escapes, several times faster
// than encoding/json. For any other frame it reports false, and leaves request as it was.
func decodeAct(frame []byte, request *wire.Request) bool {
	var act wire.Request
	rest, ok := bytes.CutPrefix(frame, []byte(`{"`))
	for ok && len(rest) > 0 {
		var key, value []byte
		if key, rest, ok = bytes.Cut(rest, []byte(`":`)); !ok || len(rest) == 0 {
			return false
		}
		end := bytes.IndexAny(rest, ",}")
		if rest[0] == '{' {
			end = bytes.IndexByte(rest, '}') + 1
		}
		if end <= 0 || !setActField(&act, key, rest[:end]) {
			return false
		}
		if value = rest[end:]; string(value) == "}" && act.Op == "act" {
			*request = act
			return true
		}
		rest, ok = bytes.CutPrefix(value, []byte(`,"`))
	}
	return false
}

func setActField(act *wire.Request, key, value []byte) bool {
	switch string(key) {
	case "id":
		id, err := strconv.ParseInt(string(value), 10, 64)
		act.ID = id
		return err == nil && value[0] >= '1'
	case "op":
		act.Op = "act"
		return string(value) == `"act"`
	case "topic":
		act.Topic = plainString(value)
		return act.Topic != ""
	case "move":
		act.Move = plainString(value)
		return act.Move != ""
	case "args":
		act.Args = bytes.Clone(value)
		return value[0] == '{' && json.Valid(value)
	}
	return false
}

// plainString returns the text of a JSON string that needs no unescaping, or else "".
func plainString(value []byte) string {
	if len(value) < 2 || value[0] != '"' || value[len(value)-1] != '"' {
		return ""
	}
	text := value[1 : len(value)-1]
	for _, c := range text {
		if c < ' ' || c == '"' || c == '\\' {
			return ""
		}
	}
	return string(text)
}
