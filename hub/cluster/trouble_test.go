package cluster

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/rpsls"
	"github.com/throwdown-games/throwdown/hub"
	"github.com/throwdown-games/throwdown/hub/cluster/internal/kv"
)

// logLines is a log that a test can wait on.
type logLines chan string

func (l logLines) Write(line []byte) (int, error) {
	select {
	case l <- string(line):
	default:
	}
	return len(line), nil
}

func (l logLines) await(t *testing.T, text string) {
	t.Helper()
	for patience := time.After(time.Minute); ; {
		select {
		case line := <-l:
			if strings.Contains(line, text) {
				return
			}
		case <-patience:
			require.FailNow(t, "never logged", text)
		}
	}
}

func startNode(t *testing.T, config Config, retention time.Duration) (*hub.Hub, logLines) {
	log := make(logLines, 1000)
	h, err := hub.New(hub.Config{Games: []engine.Game{rpsls.New()}, Cluster: NATS(config), Retention: retention, Logger: slog.New(slog.NewTextHandler(log, nil))})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, h.Shutdown(context.Background())) })
	return h, log
}

func TestAWatchWhoseServerDiesIsLoggedAndStartedAgain(t *testing.T) {
	t.Parallel()
	servers := startServers(t, 3)
	urls := servers[0].ClientURL()
	connect(t, Config{URL: urls})
	watches := func() (hosts []string) {
		stream, err := jetStream(t, urls).Stream(t.Context(), "KV_throwdown_presence")
		if err != nil {
			return nil
		}
		for info := range stream.ListConsumers(t.Context()).Info() {
			if info.PushBound {
				hosts = append(hosts, info.Cluster.Leader)
			}
		}
		return hosts
	}
	// NATS chooses where a watch lives, and the server to die must not be the node's own.
	var log logLines
	victim, nodes := 0, 0
	for victim == 0 {
		_, log = startNode(t, Config{URL: urls}, 0)
		nodes++
		require.Eventually(t, func() bool { return len(watches()) == nodes }, time.Minute, 50*time.Millisecond)
		host := slices.Max(watches())
		victim = slices.IndexFunc(servers, func(s *server.Server) bool { return s.Name() == host })
	}
	servers[victim].Shutdown()
	log.await(t, "lost the watch")
	require.Eventually(t, func() bool { return len(watches()) == nodes }, time.Minute, 500*time.Millisecond)
}

func TestAWatchLoadsMoreThanNATSSendsAtOnce(t *testing.T) {
	t.Parallel()
	const keys = 64
	bucket := connect(t, Config{URL: startNATS(t, 1)[0]}).presence
	for n := range keys {
		require.NoError(t, bucket.Set(t.Context(), fmt.Sprint("item.", n), make([]byte, 128<<10)))
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	loaded := 0
	err := bucket.Watch(ctx, func(e *kv.Entry) {
		if e == nil {
			cancel()
		} else {
			loaded++
		}
	})
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, keys, loaded)
}

func TestMetricsAndShutdownDoNotWaitForASilentNATS(t *testing.T) {
	t.Parallel()
	s := startServers(t, 1)[0]
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer silent.Close()
	// Whatever waits for an attempt to reconnect would wait for an hour.
	options := []nats.Option{nats.DontRandomize(), nats.Timeout(time.Hour)}
	h, log := startNode(t, Config{URL: s.ClientURL() + "," + silent.Addr().String(), Options: options}, 0)
	s.Shutdown()
	attempt, err := silent.Accept()
	require.NoError(t, err)
	defer attempt.Close()
	log.await(t, "lost the connection")

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	metrics := httptest.NewRecorder()
	http.TimeoutHandler(h.Admin(), time.Minute, "").ServeHTTP(metrics, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	assert.Contains(t, metrics.Body.String(), "throwdown_cluster_messages_sent_total")
	assert.NoError(t, h.Shutdown(ctx))
}

func TestAProxysErrorBeforeNATSIsWorthTryingAgain(t *testing.T) {
	t.Parallel()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }))
	defer proxy.Close()
	_, err := Config{URL: "ws://" + proxy.Listener.Addr().String()}.dial(t.Context())
	assert.ErrorIs(t, err, ErrUnreachable)
}

func TestALoneServerWithALeafnodeRemoteGetsOneReplica(t *testing.T) {
	t.Parallel()
	remote := httptest.NewServer(http.NotFoundHandler())
	defer remote.Close()
	address := startNATS(t, 1, func(o *server.Options) {
		o.LeafNode.Remotes = []*server.RemoteLeafOpts{{URLs: []*url.URL{{Scheme: "nats", Host: remote.Listener.Addr().String()}}}}
	})[0]
	require.NotEmpty(t, connect(t, Config{URL: address}).conn.ConnectedClusterName())
	assert.Equal(t, 1, storeStream(t, address).CachedInfo().Config.Replicas)
}

func TestFiveReplicasOnThreeServersAreRefused(t *testing.T) {
	t.Parallel()
	err := joinAndLeave(t, Config{URL: startNATS(t, 3)[0], Replicas: 5})
	require.ErrorContains(t, err, "too few servers for 5 replicas")
	assert.NotErrorIs(t, err, ErrUnreachable)
}
