package play_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

// lastFrame plays a record's frames to their end.
func lastFrame(s *Server, id string) (view Object) {
	var film struct {
		View   json.RawMessage
		Frames []struct{ Patch json.RawMessage }
	}
	s.GetJSON("/api/records/"+id+"/frames", &film)
	for _, frame := range film.Frames {
		var err error
		film.View, err = jsonpatch.MergePatch(film.View, frame.Patch)
		require.NoError(s.T, err)
	}
	require.NoError(s.T, json.Unmarshal(film.View, &view))
	return view
}

func TestARecordLeavesOutBlockedMovesAndPauses(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		room := PlayTetris(ada)
		Pass(250 * time.Millisecond)
		ada.OK(Act(room, "left"))
		ada.OK(Act(room, "right"))
		ada.Refused("bad_move", Act(room, "rotate"))
		Pass(750 * time.Millisecond)
		ada.OK(Unwatch(room))
		Pass(10 * time.Second)
		ada.OK(Watch(room))
		Pass(time.Second)
		s.Restart()
		Pass(s.ALongWhile())
		ada = ada.NewTab()
		ada.OK(Watch(room))
		bo := s.Spectator(room)
		bo.SeesWithin(UntilStacked, room, `{"status":"over"}`)

		id := bo.Text(room, "record")
		record := s.Record(id)
		require.NoError(t, record.Verify(s.Config.Games[0]))
		assert.Equal(t, engine.TimedInput{MS: 250, Input: engine.Input{Kind: engine.Move, Seat: "a", Move: "right"}}, record.Inputs[0])
		for i, in := range record.Inputs[1:] {
			require.Equal(t, engine.TimedInput{MS: int64(i+1) * 1000, Input: engine.Input{Kind: engine.Tick}}, in)
		}
		assert.Equal(t, bo.Get(room, "state"), lastFrame(s, id)["state"])
	})
}

func TestAMatchsFramesEndOnWhatItsSpectatorsSaw(t *testing.T) {
	for ending, end := range map[string]func(ada, bo *Tab, room string){
		"won":     func(ada, bo *Tab, room string) { WinRounds(3, room, bo, ada) },
		"left":    func(ada, _ *Tab, room string) { ada.OK(Leave(room)) },
		"forfeit": func(ada, _ *Tab, _ string) { ada.Drop() },
	} {
		t.Run(ending, func(t *testing.T) {
			Scenario(t, func(t *testing.T, s *Server) {
				ada, bo, room := s.Match()
				cy := s.Spectator(room)
				WinRounds(1, room, ada, bo)
				end(ada, bo, room)
				cy.SeesWithin(2*Grace, room, `{"status":"over","winner":"b"}`)
				id := cy.Text(room, "record")
				require.NoError(t, s.Record(id).Verify(s.Config.Games[1]))
				last := lastFrame(s, id)
				for _, field := range []string{"game", "status", "winner", "state"} {
					assert.Equal(t, cy.Get(room, field), last[field])
				}
			})
		})
	}
}

// dropUntilTheLastPiece returns when the next tick will end the game.
func dropUntilTheLastPiece(player *Tab, room string) {
	for ; ; Pass(time.Second) {
		for range 24 {
			player.OK(Act(room, "down"))
		}
		if player.Int(room, "state.piece.y") < 0 {
			return
		}
	}
}

func TestARecordStaysSecretWhileACrashCanResumeItsGame(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		room := PlayTetris(ada)
		Settle()
		dropUntilTheLastPiece(ada, room)
		s.Disk.Set(Fault{Fail: true, Keys: "room."})
		ada.SeesWithin(UntilStacked, room, `{"status":"over"}`)
		early := ada.Text(room, "record")
		Pass(2 * time.Second)
		s.Restart()
		s.Disk.Set(Fault{})
		require.Contains(t, s.Stored("record."+early), `"seed"`)

		for _, path := range []string{early, early + "/frames"} {
			assert.Equal(t, http.StatusServiceUnavailable, s.Browser().Get("/api/records/"+path).Status, path)
		}
		ada = ada.NewTab()
		ada.OK(Watch(room))
		ada.Has(room, `{"status":"playing"}`)
		ada.OK(Restart(room))
		Pass(time.Second) // a running game is saved behind
		assert.NoError(t, s.Record(early).Verify(s.Config.Games[0]))
	})
}

func TestARecordIsWaitedForWhileItsRoomIsBeingSaved(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		room := PlayTetris(ada)
		s.Disk.Set(Fault{Delay: 500 * Instant, Keys: "room."})
		ada.SeesWithin(UntilStacked, room, `{"status":"over"}`)
		path := "/api/records/" + ada.Text(room, "record")
		var fetching sync.WaitGroup
		for range NodeCount { // the balancer takes the nodes in turn
			browser := s.Browser()
			fetching.Go(func() { assert.Equal(t, http.StatusOK, browser.Get(path).Status) })
		}
		fetching.Wait()
	})
}

func TestAnUnknownRecordIs404(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		for _, id := range []string{"nothing", "AAAAAAAAAAAAAAAA", "%00", PlayTetris(s.Player("Ada"))} {
			for _, path := range []string{id, id + "/frames"} {
				page := s.Browser().Get("/api/records/" + path)
				assert.Equal(t, http.StatusNotFound, page.Status, path)
				assert.Contains(t, page.Body, `"not_found"`)
			}
		}
	})
}

func TestAVeryLongGameIsRecordedInFullAndItsRoomDoesNotGrow(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		room := PlayTetris(ada)
		const moves, size = 4400, 240 // each as large as it may be and unlike the others, and together more than NATS takes at once
		for i := range moves {
			ada.Tell(With(Act(room, []string{"right", "left"}[i%2]), "args", Object{"note": fmt.Sprintf("%0*d", size, i)}))
			Pass(10 * time.Millisecond)
			if i == moves/2 {
				s.Restart()
				ada = ada.NewTab()
				ada.OK(Watch(room))
			}
		}
		assert.Less(t, len(s.Stored("room."+room)), moves*size/20)
		assert.Less(t, s.Disk.Bytes.Load(), int64(2*moves*size), "what is saved once is not written again and again")
		DropUntilOver(ada, room)

		record := s.Record(ada.Text(room, "record"))
		assert.Greater(t, len(record.Inputs), moves)
		assert.NoError(t, record.Verify(s.Config.Games[0]))
	})
}
