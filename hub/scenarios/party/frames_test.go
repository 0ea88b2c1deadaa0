package party_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
	. "github.com/throwdown-games/throwdown/hub/internal/rig"
	"github.com/throwdown-games/throwdown/hub/internal/rig/party"
)

func allHeard(t *testing.T, tabs []*Tab, events []string) {
	t.Helper()
	for _, tab := range tabs {
		assert.Equal(t, events, Events(tab.Frames()))
	}
}

func TestAnEventComesOnceToEverybodyOrToOneSeat(t *testing.T) {
	for _, game := range []string{"party", "arena"} {
		t.Run(game, func(t *testing.T) {
			Scenario(t, func(t *testing.T, s *Server) {
				table := s.Playing(game)
				bo, room := table.Bo, table.Room
				own := append(threeTabs(bo, room), bo)
				others := slices.Concat([]*Tab{table.Ada, table.Cy}, threeTabs(s.Player("Di"), room), threeTabs(s.Player("Eve"), room))
				var public, private []string
				for range 2 { // the same event, with no change to the others' views
					bo.OK(Act(room, "draw"))
					public = append(public, `{"drawer":"b"}`)
					private = append(private, `{"drawer":"b"}`, fmt.Sprintf(`{"drew":%q}`, bo.Text(room, "state.card")))
				}
				Settle()
				late := threeTabs(bo, room)
				for _, tab := range slices.Concat(own, others) {
					tab.OK(Watch(room))
				}
				Pass(time.Second)
				allHeard(t, own, private)
				allHeard(t, others, public)
				allHeard(t, late, nil)

				table.Win(bo)
				replay := s.Browser().Get("/api/records/" + bo.Text(room, "record") + "/frames").Body
				assert.Equal(t, 2, strings.Count(replay, `"events":[{"drawer":"b"}]`))
				assert.NotContains(t, replay, "card-")
			}, WithParties)
		})
	}
}

func TestEventsBeyondTheLimitsAreDroppedAndLoggedOnce(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		table := s.Playing("party")
		heard := func(times, length int) []string {
			return Events(table.Cy.During(func() {
				table.Bo.OK(With(Act(table.Room, "shout"), "args", Object{"times": times, "length": length}))
			}))
		}
		const longest = engine.MaxEventSize - len(`""`)
		assert.Len(t, heard(engine.MaxEvents, longest), engine.MaxEvents)
		assert.NotContains(t, s.Log.String(), "dropped")
		assert.Len(t, heard(engine.MaxEvents+1, 1), engine.MaxEvents)
		assert.Empty(t, heard(1, longest+1))
		assert.Equal(t, 1, strings.Count(s.Log.String(), "a game's events were dropped"))
		table.Win(table.Cy)
	}, WithParties)
}

func TestAFrameShowsAllItsMovesInOnePatchAndAcksTheLast(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		table := s.Playing("arena")
		room := table.Room
		for _, player := range []*Tab{table.Ada, table.Bo} {
			require.Empty(t, player.During(func() {
				player.Tell(With(Act(room, "draw"), "seq", 1))
				player.Tell(With(Act(room, "score"), "seq", 2))
			}))
			frames := player.During(func() { Pass(party.Frame) })
			require.Len(t, frames, 1)
			assert.Len(t, frames[0].Events, 2)
			player.Has(room, `{"ack":2,"state":{"points":{%q:1}}}`, player.Text(room, "you"))

			refusal := player.During(func() { player.Tell(With(Act(room, "dance"), "seq", 3)) })
			require.Len(t, refusal, 1)
			assert.Equal(t, "bad_move", refusal[0].Code)
			Pass(party.Frame)
			player.Has(room, `{"ack":3}`)
			threeTabs(player, room)[0].Has(room, `{"ack":3}`)
		}
		table.Cy.Has(room, `{"ack":null}`)
		for _, seq := range []any{-1, 1.5, "1"} {
			table.Cy.Refused("bad_request", With(Act(room, "draw"), "seq", seq))
		}
	}, WithParties)
}

func TestAFastGameIsSavedAboutOnceASecond(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		table := s.Playing("arena")
		before := s.Disk.Writes.Load()
		for range 5 * time.Second / party.Frame {
			table.Bo.OK(Act(table.Room, "draw"))
		}
		assert.InDelta(t, 5, s.Disk.Writes.Load()-before, 1)
		table.Ada.SeesWithin(party.ArenaFrames*party.Frame, table.Room, `{"status":"over","reason":"timeout","winner":null,"ranks":{"a":1,"b":1,"c":1}}`)
	}, WithParties)
}
