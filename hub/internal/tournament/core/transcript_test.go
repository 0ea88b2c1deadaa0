package core_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/op"
	room "github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/tournament/core"
	"github.com/throwdown-games/throwdown/hub/internal/transcript"
)

func TestTranscripts(t *testing.T) {
	transcript.Check(t, func(t *testing.T) transcript.Player {
		var d *driver
		return func(event string) (effects []string) {
			game, seconds := engine.Info{Name: "game"}, 0
			if _, err := fmt.Sscanf(event, "a tournament of %ds for groups of %d to %d", &seconds, &game.MinSeats, &game.Seats); err == nil {
				if strings.HasSuffix(event, "in a game that ticks") {
					game.Tick = time.Second
				}
				d = newDriver(t, game, seconds, 0)
				d.request(host, op.Watch, "")
			} else {
				d.perform(event)
			}
			effects, d.log = d.log, nil
			return effects
		}
	})
}

var (
	requests = map[string]op.Op{
		"comes back": op.Watch, "goes away": op.Unwatch, "takes a break": op.Leave, "starts": op.Start, "finishes": op.Finish,
		"removes": op.Kick, "resets": op.ResetName, "is expelled": op.Expel,
	}
	happenings = map[string]func(*driver){
		"the disk is slow":                   func(d *driver) { d.slowDisk = true },
		"the save succeeds":                  func(d *driver) { d.finishSave(true, nil) },
		"the save fails":                     func(d *driver) { d.finishSave(false, errDisk) },
		"the save only seems to fail":        func(d *driver) { d.finishSave(true, errDisk) },
		"the save finds another owner":       func(d *driver) { d.finishSave(false, room.ErrMoved) },
		"the lease lapses":                   func(d *driver) { d.step(core.Doubt{}) },
		"the operator ends it":               func(d *driver) { d.request("the operator", op.End, "") },
		"the server is told to stop":         func(d *driver) { d.request("the server", op.Stop, "") },
		"the server crashes and starts anew": func(d *driver) { d.load(); d.request(host, op.Watch, "") },
	}
)

// perform also lets the gap between saves pass after a request.
func (d *driver) perform(event string) {
	first, rest, _ := strings.Cut(event, " ")
	verb, object, _ := strings.Cut(rest, " ")
	duration, _ := time.ParseDuration(first)
	request, asks := requests[rest]
	if !asks {
		request, asks = requests[verb]
	}
	switch {
	case happenings[event] != nil:
		happenings[event](d)
	case strings.HasSuffix(event, " enter") || rest == "enters":
		players := strings.Fields(event)
		for _, player := range players[:len(players)-1] {
			d.enter(player)
			d.pass(50 * time.Millisecond)
		}
	case asks:
		d.request(first, request, object)
		d.pass(50 * time.Millisecond)
	case verb == "beats" || verb == "ties":
		result, lost := strings.CutSuffix(event, ", unreported")
		d.end(ranksIn(result), !lost)
	case rest == "looks":
		d.note("%s", d.inWords(d.viewOf(first)))
	default:
		require.Positive(d.t, duration, event)
		d.pass(duration)
	}
}

// ranksIn reads "ada beats bo ties cy".
func ranksIn(result string) map[string]int {
	words := strings.Fields(result)
	ranks := map[string]int{words[0]: 1}
	for i := 2; i < len(words); i += 2 {
		ranks[words[i]] = ranks[words[i-2]]
		if words[i-1] == "beats" {
			ranks[words[i]] = i/2 + 1
		}
	}
	return ranks
}

func (d *driver) inWords(view wire.Tournament) string {
	words := []string{string(view.Status)}
	if view.EndsIn > 0 {
		words = append(words, fmt.Sprintf("%ds left", view.EndsIn))
	}
	if view.ClosesIn > 0 {
		words = append(words, fmt.Sprintf("%ds of overtime", view.ClosesIn))
	}
	if view.Featured != "" {
		words = append(words, "featuring "+strings.Join(d.matchIn(view.Featured).players, " and "))
	}
	if view.Removed {
		words = append(words, "removed")
	}
	var rows []string
	for _, s := range slices.SortedFunc(maps.Values(view.Standings), func(a, b wire.Standing) int { return a.Place - b.Place }) {
		rows = append(rows, strings.TrimSpace(fmt.Sprint(s.Name, " ", s.Points, " ", s.State)))
	}
	return strings.TrimSuffix(strings.Join(words, ", ")+": "+strings.Join(rows, ", "), ": ")
}
