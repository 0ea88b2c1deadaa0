package session

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/throwdown-games/throwdown/client/wire"
)

// maxArgs is small because a move's args are saved with its game, and published in its record.
const maxArgs = 256

// The field that an op cannot do without.
const (
	needsNothing   = ""
	needsTopic     = "topic"
	needsName      = "name"
	needsGame      = "game"
	needsChallenge = "challenge"
)

var needs = map[string]string{
	"watch": needsTopic, "unwatch": needsTopic, "start": needsTopic, "restart": needsTopic, "act": needsTopic, "leave": needsTopic,
	"withdraw": needsTopic, "add_bot": needsTopic, "kick": needsTopic, "finish": needsTopic, "reset_name": needsTopic,
	"name": needsName, "find": needsName,
	"open": needsGame, "host": needsGame,
	"peek": needsChallenge, "accept": needsChallenge, "decline": needsChallenge,
	"challenge": needsNothing, "enter": needsNothing, "queue": needsNothing, "unqueue": needsNothing, "ping": needsNothing, "forget": needsNothing,
	"history": needsNothing,
}

// decode reads a frame into request. After an error, which is a bad_request, it still holds a usable id if there was one.
func (d *decoder) decode(frame []byte, text bool, request *wire.Request) error {
	switch {
	case !text:
		return wire.ErrBadRequest.Errorf("Send text frames, each one JSON object. This frame was binary.")
	case !utf8.Valid(frame):
		return wire.ErrBadRequest.Errorf("A frame must be UTF-8.")
	case d.decodeAct(frame, request):
		return checkFields(request)
	case !bytes.HasPrefix(bytes.TrimSpace(frame), []byte("{")):
		return wire.ErrBadRequest.Errorf(`A frame must be one JSON object, such as {"op":"ping"}.`)
	}
	return decodeAny(frame, request)
}

func decodeAny(frame []byte, request *wire.Request) error {
	fields := struct {
		*wire.Request
		ID json.RawMessage `json:"id"`
	}{Request: request}
	err := json.Unmarshal(frame, &fields)
	if fields.ID != nil && string(fields.ID) != "null" {
		if json.Unmarshal(fields.ID, &request.ID) != nil || request.ID <= 0 {
			request.ID = 0
			return wire.ErrBadRequest.Errorf("The id must be a positive whole number.")
		}
	}
	if mistyped, is := errors.AsType[*json.UnmarshalTypeError](err); is {
		return wire.ErrBadRequest.Errorf("The field %.40q cannot take this %.20s.", strings.TrimPrefix(mistyped.Field, "Request."), mistyped.Value)
	}
	if err != nil {
		return wire.ErrBadRequest.Errorf("This is not valid JSON: %s.", err)
	}
	return checkFields(request)
}

func checkFields(r *wire.Request) error {
	if string(r.Args) == "null" {
		r.Args = nil
	}
	need, known := needs[r.Op]
	switch {
	case r.Op == "":
		return wire.ErrBadRequest.Errorf(`A request needs an "op".`)
	case !known:
		return wire.ErrBadRequest.Errorf("There is no op %.40q.", r.Op)
	case need == needsTopic && r.Topic == "", need == needsName && r.Name == nil,
		need == needsGame && r.Game == "", need == needsChallenge && r.Challenge == "" && (r.Op != "peek" || r.Code == ""):
		return wire.ErrBadRequest.Errorf("The op %q needs a %q.", r.Op, need)
	case r.Op == "act" && r.Move == "":
		return wire.ErrBadRequest.Errorf(`The op "act" needs a "move".`)
	case r.Op == "act" && r.Args != nil && r.Args[0] != '{':
		return wire.ErrBadRequest.Errorf(`The field "args" must be an object.`)
	case r.Op == "act" && len(r.Args) > maxArgs:
		return wire.ErrBadRequest.Errorf(`The field "args" can have at most %d bytes.`, maxArgs)
	case r.Op == "act" && r.Seq < 0:
		return wire.ErrBadRequest.Errorf(`The field "seq" must be a positive whole number.`)
	case (r.Op == "kick" || r.Op == "reset_name") && r.Player == "":
		return wire.ErrBadRequest.Errorf(`The op %q needs a "player".`, r.Op)
	case r.Op == "enter" && r.Topic == "" && r.Code == "":
		return wire.ErrBadRequest.Errorf(`The op "enter" needs a "topic" or a "code".`)
	case r.Op == "challenge" && r.To != nil && *r.To == "":
		return wire.ErrBadRequest.Errorf(`The field "to" must be a player's id. Leave it out for an invite.`)
	}
	return nil
}
