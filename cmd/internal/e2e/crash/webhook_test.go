package crash_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client"
	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
	"github.com/throwdown-games/throwdown/engine/rpsls"
)

const webhookSecret = "whsec_c2l4dGVlbiBieXRlcyBhcmUgdG9vIGZldyBmb3IgaXQ=" //nolint:gosec // made up for this test

// post is a webhook that waits for the test to choose its answer.
type post struct {
	id, body string
	status   chan int
}

// receiver checks each signature with the specification's own library.
func receiver(t *testing.T) (url string, next func() post) {
	verifier, err := standardwebhooks.NewWebhook(webhookSecret)
	require.NoError(t, err)
	posts := make(chan post, 100)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		assert.NoError(t, verifier.Verify(body, r.Header))
		p := post{r.Header.Get("Webhook-Id"), string(body), make(chan int, 1)}
		posts <- p
		select {
		case status := <-p.status:
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(status)
		case <-r.Context().Done():
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, func() post {
		select {
		case p := <-posts:
			return p
		case <-time.After(rig.Patience):
			require.FailNow(t, "no webhook came")
			return post{}
		}
	}
}

// forfeit has a new player leave a match against another, and returns its view.
func forfeit(t *testing.T, url string) wire.Room[rpsls.View] {
	var players [2]*client.Client
	for i := range players {
		c, err := client.Dial(t.Context(), url, nil)
		require.NoError(t, err)
		defer c.Close()
		players[i] = c
	}
	challenge, err := players[0].Challenge(t.Context(), players[1].Me().View().ID, "rps", nil)
	require.NoError(t, err)
	room, err := players[1].Accept(t.Context(), challenge)
	require.NoError(t, err)
	winner, err := client.Watch[rpsls.View](t.Context(), players[0], room)
	require.NoError(t, err)
	_, err = client.Watch[rpsls.View](t.Context(), players[1], room)
	require.NoError(t, err)
	require.NoError(t, players[1].Leave(t.Context(), room))
	for view := range winner.All(t.Context()) {
		if view.Status == wire.Over {
			return view
		}
	}
	require.FailNow(t, "the match did not end", winner.Err())
	return winner.View()
}

func TestAWebhookOutlastsASlowReceiverAKillAndRefusals(t *testing.T) {
	t.Parallel()
	url, next := receiver(t)
	env, args := []string{"THROWDOWN_WEBHOOK_SECRET=" + webhookSecret}, []string{"--data", t.TempDir(), "--webhook-url", url + "/?key=hush"}
	s := rig.Serve(t, env, args...)
	match := forfeit(t, s.URL)
	first := next()
	assert.Equal(t, match.Record, first.id)
	var event struct {
		Type      string
		Timestamp time.Time
		Data      map[string]any
	}
	require.NoError(t, json.Unmarshal([]byte(first.body), &event))
	assert.Equal(t, "game.finished", event.Type)
	assert.WithinDuration(t, time.Now(), event.Timestamp, time.Minute)
	assert.Subset(t, event.Data, map[string]any{"id": match.Record, "game": "rps", "winner": "a", "reason": "forfeit", "ranks": map[string]any{"a": 1.0, "b": 2.0}})

	other := forfeit(t, s.URL) // while the receiver has yet to answer
	require.NoError(t, s.Process.Kill())
	require.EqualError(t, s.Wait(), "signal: killed")
	s = rig.Serve(t, env, args...)
	answers, otherCame := []int{http.StatusFound, http.StatusInternalServerError, http.StatusNoContent}, false
	for len(answers) > 0 || !otherCame {
		p := next()
		if p.id == other.Record {
			otherCame = true
			p.status <- http.StatusOK
			continue
		}
		assert.Equal(t, first.body, p.body)
		p.status <- answers[0]
		answers = answers[1:]
	}
	s.AwaitLogged(t, "answered 302")
	assert.NotContains(t, s.Log.String(), "hush")
}

func TestAWrongWebhookFlagStopsTheStart(t *testing.T) {
	t.Parallel()
	for _, wrong := range []struct{ url, secret, flag string }{
		{"example.test/hook", webhookSecret, "--webhook-url"},
		{"", webhookSecret, "--webhook-url"},
		{"http://127.0.0.1:80800/hook", webhookSecret, "--webhook-url"},
		{"http://127.0.0.1:1", "", "--webhook-secret"},
		{"http://127.0.0.1:1", "whsec_hush", "--webhook-secret"},
	} {
		_, stderr, status := rig.Run(t, "serve", "--addr", "127.0.0.1:0", "--webhook-url", wrong.url, "--webhook-secret", wrong.secret)
		assert.NotZero(t, status)
		assert.Contains(t, stderr, wrong.flag+" must be")
		assert.NotContains(t, stderr, "hush")
	}
}
