package alone

import (
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAHistogramsP99LeavesOutWhatCameBefore(t *testing.T) {
	before := []bucket{{0.01, 5000}, {0.02, 5000}, {math.Inf(1), 5000}}
	after := parseBuckets("x_bucket{le=\"0.01\"} 5098\nx_bucket{le=\"0.02\"} 5100\nx_bucket{le=\"+Inf\"} 5100\n", "x")
	p99, found := p99Between(before, after)
	require.True(t, found)
	assert.InDelta(t, 0.015, p99.Seconds(), 1e-6)
	_, found = p99Between(after, after)
	assert.False(t, found)
}

func TestAScheduleMakesUpForALateStep(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began, run := time.Now(), newTrial(t.Context())
		var at []int64
		run.schedule(4, time.Second, func(i int) {
			at = append(at, time.Since(began).Milliseconds())
			if i == 0 {
				run.rest(600 * time.Millisecond)
			}
		})
		assert.Equal(t, []int64{0, 600, 600, 750}, at)
	})
}

func TestARefusalOrALostConnectionFailsTheLoad(t *testing.T) {
	for want, reply := range map[string]string{
		"unavailable":        `{"type":"error","re":1,"code":"unavailable"}`,
		"a connection ended": `{"type":"patch"}`,
	} {
		mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			socket, err := websocket.Accept(w, r, nil)
			if assert.NoError(t, err) {
				defer socket.CloseNow()
				_ = socket.Write(r.Context(), websocket.MessageText, []byte(`{"type":"state","topic":"me"}`))
				_, _, _ = socket.Read(r.Context())
				_ = socket.Write(r.Context(), websocket.MessageText, []byte(reply))
			}
		}))
		t.Cleanup(mock.Close)
		require.ErrorContains(t, Load(t.Context(), mock.URL, 1, time.Second, io.Discard), want)
	}
}

func TestACostSumsTheNodesAndLeavesOutTheIdleCluster(t *testing.T) {
	total := tally{elapsed: 10}
	for range 2 {
		total.addMetrics("# HELP\n" + sentToNATS + " 130\n" + bucketReads + "{bucket=\"store\"} 20\n" + bucketReads + "{bucket=\"leases\"} 5\n")
	}
	figures := cost{units: 100, total: total, idle: tally{elapsed: 5, sentToNATS: 30}}.figures()
	assert.Contains(t, figures, note("messages to NATS", "2.00"))
	assert.Contains(t, figures, note("reads", "0.500"))
}
