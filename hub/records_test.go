package hub_test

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
)

func (s *server) getJSON(path string, into any) {
	page := s.Browser().Get(path)
	require.Equal(s.t, http.StatusOK, page.Status, page.Body)
	assert.Equal(s.t, "application/json", page.Header.Get("Content-Type"))
	require.NoError(s.t, json.Unmarshal([]byte(page.Body), into))
}

func (s *server) record(id string) (record *engine.Record) {
	s.getJSON("/api/records/"+id, &record)
	return record
}

// lastFrame plays a record's frames to their end.
func (s *server) lastFrame(id string) (view object) {
	var film struct {
		View   json.RawMessage
		Frames []struct{ Patch json.RawMessage }
	}
	s.getJSON("/api/records/"+id+"/frames", &film)
	for _, frame := range film.Frames {
		var err error
		film.View, err = jsonpatch.MergePatch(film.View, frame.Patch)
		require.NoError(s.t, err)
	}
	require.NoError(s.t, json.Unmarshal(film.View, &view))
	return view
}

func TestARecordLeavesOutBlockedMovesAndPauses(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		room := playTetris(ada)
		pass(250 * time.Millisecond)
		ada.OK(act(room, "left"))
		ada.OK(act(room, "right"))
		ada.Refused("bad_move", act(room, "rotate"))
		pass(750 * time.Millisecond)
		ada.OK(unwatch(room))
		pass(10 * time.Second)
		ada.OK(watch(room))
		pass(time.Second)
		s.restart()
		pass(s.aLongWhile())
		ada = ada.NewTab()
		ada.OK(watch(room))
		bo := s.spectator(room)
		bo.SeesWithin(untilStacked, room, `{"status":"over"}`)

		id := bo.Text(room, "record")
		record := s.record(id)
		require.NoError(t, record.Verify(s.config.Games[0]))
		assert.Equal(t, engine.TimedInput{MS: 250, Input: engine.Input{Kind: engine.Move, Seat: "a", Move: "right"}}, record.Inputs[0])
		for i, in := range record.Inputs[1:] {
			require.Equal(t, engine.TimedInput{MS: int64(i+1) * 1000, Input: engine.Input{Kind: engine.Tick}}, in)
		}
		assert.Equal(t, bo.Get(room, "state"), s.lastFrame(id)["state"])
	})
}

func TestAMatchsFramesEndOnWhatItsSpectatorsSaw(t *testing.T) {
	for ending, end := range map[string]func(ada, bo *tab, room string){
		"won":     func(ada, bo *tab, room string) { winRounds(3, room, bo, ada) },
		"left":    func(ada, _ *tab, room string) { ada.OK(leave(room)) },
		"forfeit": func(ada, _ *tab, _ string) { ada.Drop() },
	} {
		t.Run(ending, func(t *testing.T) {
			scenario(t, func(t *testing.T, s *server) {
				ada, bo, room := s.match()
				cy := s.spectator(room)
				winRounds(1, room, ada, bo)
				end(ada, bo, room)
				cy.SeesWithin(2*grace, room, `{"status":"over","winner":"b"}`)
				id := cy.Text(room, "record")
				require.NoError(t, s.record(id).Verify(s.config.Games[1]))
				last := s.lastFrame(id)
				for _, field := range []string{"game", "status", "winner", "state"} {
					assert.Equal(t, cy.Get(room, field), last[field])
				}
			})
		})
	}
}

func TestARecordStaysSecretWhileACrashCanResumeItsGame(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		room := playTetris(ada)
		settle()
		s.disk.set(fault{fail: true, keys: "room."})
		dropUntilOver(ada, room)
		early := ada.Text(room, "record")
		pass(2 * time.Second)
		s.restart()
		s.disk.set(fault{})
		require.Contains(t, s.stored("record."+early), `"seed"`)

		ada = ada.NewTab()
		ada.OK(watch(room))
		ada.Has(room, `{"status":"playing"}`)
		for _, path := range []string{early, early + "/frames"} {
			assert.Equal(t, http.StatusServiceUnavailable, s.Browser().Get("/api/records/"+path).Status, path)
		}
		ada.OK(restart(room))
		pass(time.Second) // a running game is saved behind
		assert.NoError(t, s.record(early).Verify(s.config.Games[0]))
	})
}

func TestARecordIsWaitedForWhileItsRoomIsBeingSaved(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		room := playTetris(ada)
		s.disk.set(fault{delay: 500 * instant, keys: "room."})
		ada.SeesWithin(untilStacked, room, `{"status":"over"}`)
		path := "/api/records/" + ada.Text(room, "record")
		var fetching sync.WaitGroup
		for range nodeCount { // the balancer takes the nodes in turn
			browser := s.Browser()
			fetching.Go(func() { assert.Equal(t, http.StatusOK, browser.Get(path).Status) })
		}
		fetching.Wait()
	})
}

func TestAnUnknownRecordIs404(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		for _, id := range []string{"nothing", "AAAAAAAAAAAAAAAA", "%00", playTetris(s.Player("Ada"))} {
			for _, path := range []string{id, id + "/frames"} {
				page := s.Browser().Get("/api/records/" + path)
				assert.Equal(t, http.StatusNotFound, page.Status, path)
				assert.Contains(t, page.Body, `"not_found"`)
			}
		}
	})
}

func TestAVeryLongGameGoesOnWithATruncatedRecord(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		room := playTetris(ada)
		const moves = 2200 // each as large as it may be, and unlike the others
		for i := range moves {
			ada.Tell(with(act(room, []string{"right", "left"}[i%2]), "args", object{"note": fmt.Sprintf("%0240d", i)}))
			pass(10 * time.Millisecond)
		}
		full := len(s.stored("room." + room))
		ada.OK(act(room, "right"))
		dropUntilOver(ada, room)
		assert.InDelta(t, full, len(s.stored("room."+room)), 500)

		record := s.record(ada.Text(room, "record"))
		assert.True(t, record.Truncated)
		assert.Less(t, len(record.Inputs), moves)
		assert.ErrorContains(t, record.Verify(s.config.Games[0]), "truncated")
	})
}
