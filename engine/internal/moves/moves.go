// Package moves reads the moves of the built-in games, and words their refusals.
package moves

import (
	"bytes"
	"encoding/json"
	"strconv"

	"github.com/throwdown-games/throwdown/engine"
)

// maxQuoted is how many characters of a player's text an error repeats.
const maxQuoted = 32

// Unknown refuses a move that the game does not have, and names those that it has.
func Unknown(title, move, choices string) error {
	if letters := []rune(move); len(letters) > maxQuoted {
		move = string(letters[:maxQuoted]) + "…"
	}
	return engine.Refuse(engine.BadMove, "%s has no move %q; use %s.", title, move, choices)
}

// IntArg returns the whole number called name in args, which is empty or valid JSON.
func IntArg(args json.RawMessage, name string) (value int, given bool, err error) {
	if len(args) == 0 {
		return 0, false, nil
	}
	if value, ok := onlyInt(args, name); ok {
		return value, true, nil
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(args, &fields); err != nil {
		return 0, false, engine.Refuse(engine.BadRequest, "The args of a move must be a JSON object.")
	}
	field, given := fields[name]
	if !given {
		return 0, false, nil
	}
	value, err = strconv.Atoi(string(field))
	if err != nil {
		return 0, false, engine.Refuse(engine.BadRequest, "The argument %s must be a whole number.", name)
	}
	return value, true, nil
}

// onlyInt reads exactly {"name":123}, which comes with every key press, without allocating.
func onlyInt(args []byte, name string) (int, bool) {
	rest, opens := bytes.CutPrefix(args, []byte(`{"`+name+`":`))
	digits, closes := bytes.CutSuffix(rest, []byte("}"))
	if !opens || !closes {
		return 0, false
	}
	value, err := strconv.Atoi(string(digits))
	return value, err == nil
}
