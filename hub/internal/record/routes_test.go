package record_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/tetris"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/metrics"
	"github.com/throwdown-games/throwdown/hub/internal/record"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// slowClient takes nothing until it is let go.
type slowClient struct {
	*httptest.ResponseRecorder
	letGo chan struct{}
}

func (c slowClient) Write(p []byte) (int, error) {
	<-c.letGo
	return len(p), nil
}

func TestSlowClientsHoldFewLongRecordsAndDelayNoShortOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, err := store.OpenBolt(t.TempDir(), metrics.New())
		require.NoError(t, err)
		defer func() { assert.NoError(t, s.Close()) }()
		game, archive, mux := tetris.New(time.Second), record.NewArchive(s), http.NewServeMux()
		(&record.Routes{Archive: archive, Games: map[string]engine.Game{"tetris": game}, Log: slog.New(slog.DiscardHandler)}).Mount(mux)
		file := func(moves int) *http.Request {
			finished := &record.Finished{ID: ids.New(), Record: engine.Record{Game: "tetris", RulesVersion: game.Info().Version}}
			for range moves {
				finished.Journal.Add(200, right)
			}
			require.NoError(t, archive.File(t.Context(), finished))
			return httptest.NewRequest(http.MethodGet, "/api/records/"+finished.ID, nil)
		}
		status := func(r *http.Request) int {
			response := httptest.NewRecorder()
			mux.ServeHTTP(response, r)
			return response.Code
		}
		long, short, letGo := file(6000), file(10), make(chan struct{})

		for range 8 {
			go mux.ServeHTTP(slowClient{httptest.NewRecorder(), letGo}, long.Clone(t.Context()))
		}
		synctest.Wait()
		assert.Equal(t, http.StatusServiceUnavailable, status(long))
		assert.Equal(t, http.StatusOK, status(short))
		close(letGo)
		synctest.Wait()
		assert.Equal(t, http.StatusOK, status(long))
	})
}

func TestAJournalHoldsThreeHoursOfFastPlay(t *testing.T) {
	var journal record.Journal
	inputs := []engine.Input{tick, right, right}
	for _, move := range []string{"left", "down", "down"} {
		inputs = append(inputs, engine.Input{Kind: engine.Move, Seat: "a", Move: move})
	}
	for second := range 3 * 60 * 60 {
		for _, in := range inputs {
			if in.Kind == engine.Move {
				in.Args = fmt.Appendf(nil, `{"n":%d}`, second/3) // as the browser sends them
			}
			journal.Add(166, in)
		}
	}
	assert.False(t, journal.Truncated)
}
