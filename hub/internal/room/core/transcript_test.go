package core_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/op"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/transcript"
)

func TestTranscripts(t *testing.T) {
	transcript.Check(t, func(t *testing.T) transcript.Player {
		var d *driver
		return func(event string) (effects []string) {
			if strings.HasPrefix(event, "a game ") {
				d = newDriver(t, rulesIn(t, event), 0)
			} else {
				d.perform(event)
			}
			effects, d.log = d.log, nil
			return effects
		}
	})
}

func rulesIn(t *testing.T, line string) (rules race) {
	if _, err := fmt.Sscanf(line, "a game for %d to %d", &rules.minSeats, &rules.seats); err != nil {
		rules.seats, rules.minSeats = rules.minSeats, 0
	}
	require.Positive(t, rules.seats, line)
	for words, set := range map[string]func(){
		"ticks":                     func() { rules.tick = time.Second },
		"goes on without a player":  func() { rules.goesOn = true },
		"takes players at any time": func() { rules.dropIn = true },
		"once a frame":              func() { rules.perFrame, rules.sharedView = true, true },
		"batches moves":             func() { rules.batch = 50 * time.Millisecond },
		"stands still":              func() { rules.still = true },
		"does not pause":            func() { rules.absence = engine.Wait },
		"keeps the seats":           func() { rules.absence = engine.PlayOn },
		"has bots stand in":         func() { rules.absence = engine.BotPlays },
		"gives 8s for a turn":       func() { rules.turnTime = 8 * time.Second },
	} {
		if strings.Contains(line, words) {
			set()
		}
	}
	return rules
}

var (
	requests = map[string]op.Op{
		"watches": op.Watch, "goes away": op.Unwatch, "leaves": op.Leave, "restarts": op.Restart, "starts": op.Start,
		"offers a rematch": op.Start, "withdraws": op.Withdraw, "joins": op.Join, "adds a bot": op.AddBot, "is expelled": op.Expel,
	}
	moves = map[string]op.Details{
		"runs": {Move: "run"}, "waves": {Move: "wave"}, "falls": {Move: "fall"}, "flies": {Move: "fly"},
		"shouts": {Move: "shout"}, "babbles": {Move: "babble"}, "meets a bug": {Move: "panic"},
		"waves as move 1": {Move: "wave", Seq: 1, Unawaited: true}, "flies as move 2": {Move: "fly", Seq: 2, Unawaited: true},
	}
)

var happenings = map[string]func(*driver){
	"the disk is slow":                   func(d *driver) { d.slowDisk = true },
	"the save succeeds":                  func(d *driver) { d.finishSave(true, nil) },
	"the save fails":                     func(d *driver) { d.finishSave(false, errDisk) },
	"the save finds another owner":       func(d *driver) { d.finishSave(false, core.ErrMoved) },
	"saves fall behind":                  func(d *driver) { d.step(core.Pressure{Behind: true}) },
	"saves catch up":                     func(d *driver) { d.step(core.Pressure{}) },
	"the lists are followed":             func(d *driver) { d.notesLists = true },
	"the lease lapses":                   func(d *driver) { d.setTenure(0) },
	"the lease is renewed":               func(d *driver) { d.setTenure(2) },
	"the server crashes and starts anew": (*driver).load,
	"the server is told to stop":         func(d *driver) { d.request("the server", op.Stop, op.Details{}) },
	"the server ends the room":           func(d *driver) { d.request("the server", op.End, op.Details{}) },
	"another node asks for the room":     func(d *driver) { d.request("the node", op.HandOver, op.Details{Subject: "other"}) },
}

func (d *driver) perform(event string) {
	first, rest, _ := strings.Cut(event, " ")
	duration, _ := time.ParseDuration(first)
	request, asks := requests[rest]
	removed, removes := strings.CutPrefix(rest, "removes ")
	switch {
	case asks:
		d.request(first, request, op.Details{})
	case moves[rest].Move != "":
		d.request(first, op.Act, moves[rest])
	case removes:
		d.request(first, op.Kick, op.Details{Subject: removed})
	case duration > 0 && (rest == "pass" || rest == "passes"):
		d.pass(duration)
	case duration > 0 && rest == "pass with the server frozen":
		d.stall(duration)
	default:
		require.Contains(d.t, happenings, event)
		happenings[event](d)
	}
}

func patched(t *testing.T, view, patch []byte) []byte {
	if len(patch) == 0 {
		return view
	}
	result, err := jsonpatch.MergePatch(view, patch)
	require.NoError(t, err)
	return result
}

// inWords writes a view or a patch as "b.away, no a.rematch, status over", without what never changes.
func inWords(t *testing.T, data []byte) string {
	var fields map[string]any
	if len(data) > 0 {
		require.NoError(t, json.Unmarshal(data, &fields))
	}
	return strings.Join(describe("", fields), ", ")
}

func describe(path string, fields map[string]any) (words []string) {
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		inner, nested := fields[key].(map[string]any)
		switch value := fields[key]; {
		case key == "game" || key == "id" || key == "name" || key == "you" || value == 0.0:
		case key == "ranks" && nested:
			words = append(words, "ranks "+strings.Join(describe("", inner), " "))
		case len(key) == 1 && path == "" && value == nil:
			words = append(words, "no seat "+key)
		case (key == "seats" || key == "state") && nested:
			words = append(words, describe("", inner)...)
		case nested:
			words = append(words, describe(path+key+".", inner)...)
		case value == nil:
			words = append(words, "no "+path+key)
		case value == true || key == "record":
			words = append(words, path+key)
		default:
			words = append(words, fmt.Sprint(path, key, " ", value))
		}
	}
	return words
}
