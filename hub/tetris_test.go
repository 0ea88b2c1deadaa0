package hub_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// fallsIn checks that the piece falls one row after exactly d, and not before.
func fallsIn(t *testing.T, d time.Duration, player *tab, room string) {
	t.Helper()
	y := player.Int(room, "state.piece.y")
	pass(d - instant)
	player.Has(room, `{"state":{"piece":{"y":%d}}}`, y)
	pass(instant)
	player.Has(room, `{"state":{"piece":{"y":%d}}}`, y+1)
}

func emptyRows() string {
	rows := make([]string, 20)
	for y := range rows {
		rows[y] = fmt.Sprintf(`"%d":".........."`, y)
	}
	return "{" + strings.Join(rows, ",") + "}"
}

func TestTetrisWaitsForStart(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		room := ada.OK(open("tetris")).Topic
		pass(time.Minute)
		ada.Refused("not_allowed", act(room, "right"))
		ada.Is(room, `{"game":"tetris","status":"ready","you":"a","seats":{"a":{"id":%q,"name":"Ada"}},"watchers":0,
			"state":{"rows":%s}}`, ada.ID, emptyRows())

		ada.OK(start(room))
		height := map[string]int{"O": 2, "I": 4, "S": 2, "Z": 2, "L": 3, "J": 3, "T": 2}[ada.Text(room, "state.piece.kind")]
		require.NotZero(t, height)
		ada.Has(room, `{"status":"playing","state":{"piece":{"x":0,"y":%d,"n":1}}}`, -height)
		ada.Refused("not_allowed", start(room))
	})
}

func TestTicksCountFromTheStartWhateverTheKeys(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		room := ada.OK(open("tetris")).Topic
		pass(300 * time.Millisecond)
		ada.OK(start(room))
		fallsIn(t, time.Second, ada, room)

		pass(600 * time.Millisecond)
		ada.OK(act(room, "down"))
		ada.OK(act(room, "right"))
		ada.OK(watch(room))
		ada.NewTab().OK(watch(room))
		fallsIn(t, 400*time.Millisecond, ada, room)

		pass(600 * time.Millisecond)
		ada.OK(restart(room))
		ada.Has(room, `{"state":{"piece":{"x":0,"n":1}}}`)
		fallsIn(t, time.Second, ada, room)
	})
}

func TestAPieceLeftAloneLandsOnTick21(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		room := playTetris(ada)
		kind := ada.Text(room, "state.piece.kind")
		assert.Len(t, ada.During(func() { pass(20 * time.Second) }), 20)
		assert.Equal(t, "ok", ada.OK(act(room, "down")).Type, "down never lands a piece")
		ada.Has(room, `{"state":{"rows":%s,"piece":{"n":1}}}`, emptyRows())
		pass(time.Second)
		ada.Has(room, `{"state":{"piece":{"n":2}}}`)
		assert.Contains(t, ada.Text(room, "state.rows.19"), kind)
	})
}

func TestABlockedOrLateMoveIsOKAndDoesNothing(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		room := playTetris(ada)
		assert.Equal(t, "ok", ada.OK(act(room, "left")).Type)
		assert.Equal(t, "ok", ada.OK(with(act(room, "right"), "args", object{"n": 2})).Type)
		assert.Contains(t, ada.Refused("bad_move", act(room, "rotate")).Message, "rotate")
		ada.Has(room, `{"state":{"piece":{"x":0}}}`)
		ada.OK(with(act(room, "right"), "args", object{"n": 1}))
		ada.Has(room, `{"state":{"piece":{"x":1}}}`)
	})
}

func TestTetrisPausesWhileItsPlayerIsAway(t *testing.T) {
	for way, depart := range map[string]func(player *tab, room string){
		"unwatch": func(player *tab, room string) { player.OK(unwatch(room)) },
		"close":   func(player *tab, _ string) { player.Close() },
		"drop":    func(player *tab, _ string) { player.Drop() },
	} {
		t.Run(way, func(t *testing.T) {
			scenario(t, func(t *testing.T, s *server) {
				ada := s.Player("Ada")
				room := playTetris(ada)
				bo := s.spectator(room)
				pass(2700 * time.Millisecond)
				y := ada.Int(room, "state.piece.y")
				depart(ada, room)
				bo.Sees(room, `{"status":"paused","seats":{"a":{"away":null}}}`)
				pass(3 * grace)

				ada = ada.NewTab()
				ada.OK(watch(room))
				ada.Has(room, `{"status":"playing","state":{"piece":{"y":%d,"n":1}}}`, y)
				const slot = 10 * time.Millisecond // ticks ring on this grid, and a move between nodes leaves it
				fallsIn(t, time.Second+time.Until(time.Now().Add(slot-1).Truncate(slot)), ada, room)
				bo.Sees(room, `{"status":"playing"}`)
			})
		})
	}
}

func TestTetrisGoesOnWhileAnyTabWatches(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		one := s.Player("Ada")
		room, two := playTetris(one), one.NewTab()
		two.OK(watch(room))
		pass(500 * time.Millisecond)
		one.Drop()
		if s.nodes == nil {
			fallsIn(t, 500*time.Millisecond, two, room)
			return
		}
		// The game moves to the other tab's node, where its tick begins afresh.
		two.SeesWithin(time.Second+handoverTime, room, `{"state":{"piece":{"y":%d}}}`, two.Int(room, "state.piece.y")+1)
		assert.NotContains(t, joined(two.Frames()), "paused")
	})
}

func TestAFullStackEndsTheGameUntilANewOne(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		room := playTetris(ada)
		ada.SeesWithin(untilStacked, room, `{"status":"over","winner":null}`)
		assert.Negative(t, ada.Int(room, "state.piece.y"))
		assert.Empty(t, ada.During(func() { pass(15 * time.Minute) }))
		ada.Refused("not_allowed", act(room, "right"))

		ada.OK(start(room))
		ada.Has(room, `{"status":"playing","state":{"rows":%s,"piece":{"n":1}}}`, emptyRows())
		fallsIn(t, time.Second, ada, room)
	})
}
