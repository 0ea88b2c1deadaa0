package cluster

import (
	"errors"
	"flag"
	"log/slog"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/rpsls"
	"github.com/throwdown-games/throwdown/hub"
)

var foundings = flag.Int("foundings", 2, "how many new clusters to start")

func TestNodesThatStartTogetherOnAnEmptyNATSAllJoin(t *testing.T) {
	t.Parallel()
	urls := startNATS(t, 3)
	for range *foundings {
		name := freshName()
		var joining sync.WaitGroup
		for i, url := range urls {
			// Their settings differ, and the first to make a bucket decides.
			joining.Go(func() { assert.NoError(t, joinAndLeave(t, Config{URL: url, Name: name, Replicas: 3 - i%2})) })
		}
		joining.Wait()
	}
}

func TestABucketThatNATSDoesNotKnowIsWorthTryingAgain(t *testing.T) {
	t.Parallel()
	b := connect(t, Config{URL: startNATS(t, 1)[0]})
	js, err := jetstream.New(b.conn)
	require.NoError(t, err)
	stream, err := js.Stream(t.Context(), "KV_throwdown_store")
	require.NoError(t, err)
	require.NoError(t, js.DeleteKeyValue(t.Context(), "throwdown_store"))

	_, err = stream.Info(t.Context())
	require.ErrorIs(t, explain("opening", err), ErrUnreachable)
	_, _, err = b.store.Get(t.Context(), "item.A")
	require.ErrorIs(t, err, ErrUnreachable)
}

// joinAndLeave tries again for as long as a node would.
func joinAndLeave(t *testing.T, config Config) error {
	giveUp := time.Now().Add(time.Minute)
	for retry := time.Tick(100 * time.Millisecond); ; <-retry {
		h, err := hub.New(hub.Config{Games: []engine.Game{rpsls.New()}, Cluster: NATS(config), Logger: slog.New(slog.DiscardHandler)})
		if err == nil {
			return h.Shutdown(t.Context())
		} else if !errors.Is(err, ErrUnreachable) || time.Now().After(giveUp) {
			return err
		}
	}
}
