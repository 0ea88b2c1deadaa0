package play_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func emptyRows() string {
	rows := make([]string, 20)
	for y := range rows {
		rows[y] = fmt.Sprintf(`"%d":".........."`, y)
	}
	return "{" + strings.Join(rows, ",") + "}"
}

func TestTetrisWaitsForStart(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		room := ada.OK(Open("tetris")).Topic
		Pass(time.Minute)
		ada.Refused("not_allowed", Act(room, "right"))
		ada.Is(room, `{"game":"tetris","status":"ready","you":"a","seats":{"a":{"id":%q,"name":"Ada"}},"watchers":0,
			"state":{"rows":%s}}`, ada.ID, emptyRows())

		ada.OK(Start(room))
		height := map[string]int{"O": 2, "I": 4, "S": 2, "Z": 2, "L": 3, "J": 3, "T": 2}[ada.Text(room, "state.piece.kind")]
		require.NotZero(t, height)
		ada.Has(room, `{"status":"playing","state":{"piece":{"x":0,"y":%d,"n":1}}}`, -height)
		ada.Refused("not_allowed", Start(room))
	})
}

func TestTicksCountFromTheStartWhateverTheKeys(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		room := ada.OK(Open("tetris")).Topic
		Pass(300 * time.Millisecond)
		ada.OK(Start(room))
		FallsIn(t, time.Second, ada, room)

		Pass(600 * time.Millisecond)
		ada.OK(Act(room, "down"))
		ada.OK(Act(room, "right"))
		ada.OK(Watch(room))
		ada.NewTab().OK(Watch(room))
		FallsIn(t, 400*time.Millisecond, ada, room)

		Pass(600 * time.Millisecond)
		ada.OK(Restart(room))
		ada.Has(room, `{"state":{"piece":{"x":0,"n":1}}}`)
		FallsIn(t, time.Second, ada, room)
	})
}

func TestAPieceLeftAloneLandsOnTick21(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		room := PlayTetris(ada)
		kind := ada.Text(room, "state.piece.kind")
		assert.Len(t, ada.During(func() { Pass(20 * time.Second) }), 20)
		assert.Equal(t, "ok", ada.OK(Act(room, "down")).Type, "down never lands a piece")
		ada.Has(room, `{"state":{"rows":%s,"piece":{"n":1}}}`, emptyRows())
		Pass(time.Second)
		ada.Has(room, `{"state":{"piece":{"n":2}}}`)
		assert.Contains(t, ada.Text(room, "state.rows.19"), kind)
	})
}

func TestABlockedOrLateMoveIsOKAndDoesNothing(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		room := PlayTetris(ada)
		assert.Equal(t, "ok", ada.OK(Act(room, "left")).Type)
		assert.Equal(t, "ok", ada.OK(With(Act(room, "right"), "args", Object{"n": 2})).Type)
		assert.Contains(t, ada.Refused("bad_move", Act(room, "rotate")).Message, "rotate")
		ada.Has(room, `{"state":{"piece":{"x":0}}}`)
		ada.OK(With(Act(room, "right"), "args", Object{"n": 1}))
		ada.Has(room, `{"state":{"piece":{"x":1}}}`)
	})
}

func TestTetrisPausesWhileItsPlayerIsAway(t *testing.T) {
	for way, depart := range map[string]func(player *Tab, room string){
		"unwatch": func(player *Tab, room string) { player.OK(Unwatch(room)) },
		"close":   func(player *Tab, _ string) { player.Close() },
		"drop":    func(player *Tab, _ string) { player.Drop() },
	} {
		t.Run(way, func(t *testing.T) {
			Scenario(t, func(t *testing.T, s *Server) {
				ada := s.Player("Ada")
				room := PlayTetris(ada)
				bo := s.Spectator(room)
				Pass(2700 * time.Millisecond)
				y := ada.Int(room, "state.piece.y")
				depart(ada, room)
				bo.Sees(room, `{"status":"paused","seats":{"a":{"away":null}}}`)
				Pass(3 * Grace)

				ada = ada.NewTab()
				ada.OK(Watch(room))
				ada.Has(room, `{"status":"playing","state":{"piece":{"y":%d,"n":1}}}`, y)
				const slot = 4 * time.Millisecond // ticks ring on this grid, and a move between nodes leaves it
				FallsIn(t, time.Second+time.Until(time.Now().Add(slot-1).Truncate(slot)), ada, room)
				bo.Sees(room, `{"status":"playing"}`)
			})
		})
	}
}

func TestTetrisGoesOnWhileAnyTabWatches(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		one := s.Player("Ada")
		room, two := PlayTetris(one), one.NewTab()
		two.OK(Watch(room))
		Pass(500 * time.Millisecond)
		one.Drop()
		if s.Nodes == nil {
			FallsIn(t, 500*time.Millisecond, two, room)
			return
		}
		// The game moves to the other tab's node, where its tick begins afresh.
		two.SeesWithin(time.Second+HandoverTime, room, `{"state":{"piece":{"y":%d}}}`, two.Int(room, "state.piece.y")+1)
		assert.NotContains(t, Joined(two.Frames()), "paused")
	})
}

func TestAFullStackEndsTheGameUntilANewOne(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		room := PlayTetris(ada)
		ada.SeesWithin(UntilStacked, room, `{"status":"over","winner":null}`)
		assert.Negative(t, ada.Int(room, "state.piece.y"))
		assert.Empty(t, ada.During(func() { Pass(15 * time.Minute) }))
		ada.Refused("not_allowed", Act(room, "right"))

		ada.OK(Start(room))
		ada.Has(room, `{"status":"playing","state":{"rows":%s,"piece":{"n":1}}}`, emptyRows())
		FallsIn(t, time.Second, ada, room)
	})
}
