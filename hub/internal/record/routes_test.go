package record_test

import (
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
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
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
		game, archive, mux := tetris.New(time.Second), record.NewArchive(s, 0), http.NewServeMux()
		(&record.Routes{Archive: archive, Games: map[string]engine.Game{"tetris": game}, Log: slog.New(slog.DiscardHandler)}).Mount(mux)
		file := func(moves int) *http.Request {
			finished := &core.Finished{ID: ids.New(), Record: engine.Record{Game: "tetris", RulesVersion: game.Info().Version}}
			for range moves {
				finished.Journal.Add(200, right)
			}
			require.NoError(t, archive.File(t.Context(), "", nil, []*core.Finished{finished}))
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

func TestARecordIsServedWithAtMostHalfAMillionInputs(t *testing.T) {
	archive, game := record.NewArchive(&store.Memory{}, 0), &core.Finished{ID: ids.New()}
	game.Journal.Add(1, engine.Input{Kind: engine.Tick})
	first := len(game.Journal.Packed)
	var chunks []core.Chunk
	for len(chunks) < 520 { // each of a thousand ticks
		for range 1000 {
			game.Journal.Packed = append(game.Journal.Packed, game.Journal.Packed[:first]...)
		}
		chunk, _ := game.Journal.Seal(ids.New())
		chunks = append(chunks, core.Chunk{ID: game.Journal.Earlier, Journal: chunk})
		game.Journal.Add(1, engine.Input{Kind: engine.Tick})
	}
	require.NoError(t, archive.File(t.Context(), ids.New(), chunks, []*core.Finished{game}))
	served, err := archive.Get(t.Context(), game.ID)
	require.NoError(t, err)
	assert.Equal(t, []any{500_000, true}, []any{len(served.Inputs), served.Truncated})
}
