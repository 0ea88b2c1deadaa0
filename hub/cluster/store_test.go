package cluster

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/store/storetest"
)

func TestOneNATSServerKeepsTheStoresContract(t *testing.T) {
	t.Parallel()
	url := startNATS(t, 1)[0]
	storetest.Run(t, func(t *testing.T) store.Store { return connect(t, Config{URL: url, Name: freshName()}).store })
}

func TestThreeNATSServersKeepTheStoresContract(t *testing.T) {
	t.Parallel()
	urls := startNATS(t, 3)
	storetest.Run(t, func(t *testing.T) store.Store { return connect(t, Config{URL: urls[0], Name: freshName()}).store })

	t.Run("a write is read at once through any server, and has three replicas", func(t *testing.T) {
		name := freshName()
		var backends []*connection
		for _, url := range urls {
			backends = append(backends, connect(t, Config{URL: url, Name: name}))
		}
		var rev store.Rev
		for i := range 60 {
			var err error
			rev, err = backends[i%3].store.Put(t.Context(), "item.A", fmt.Append(nil, i), rev)
			require.NoError(t, err)
			_, read, err := backends[(i+1)%3].store.Get(t.Context(), "item.A")
			require.NoError(t, err)
			require.Equal(t, rev, read)
		}
		js, err := jetstream.New(backends[0].conn)
		require.NoError(t, err)
		for _, bucket := range []string{"store", "leases", "presence"} {
			stream, err := js.Stream(t.Context(), "KV_"+name+"_"+bucket)
			require.NoError(t, err)
			assert.Equal(t, 3, stream.CachedInfo().Config.Replicas, bucket)
		}
	})
}

func TestABucketOfAnotherProgramOrANewerReleaseIsRefused(t *testing.T) {
	t.Parallel()
	url := startNATS(t, 1)[0]
	js, err := jetstream.New(connect(t, Config{URL: url}).conn)
	require.NoError(t, err)
	for format, want := range map[string]string{"": "another program's", "3": "upgrade throwdown"} {
		name := freshName()
		_, err := js.CreateKeyValue(t.Context(), jetstream.KeyValueConfig{Bucket: name + "_store", Metadata: map[string]string{"throwdown_format": format}})
		require.NoError(t, err)
		_, err = Config{URL: url, Name: name}.dial(t.Context())
		require.ErrorContains(t, err, want)
		assert.NotErrorIs(t, err, ErrUnreachable)
	}
}

func TestABadConfigIsRefusedBeforeConnecting(t *testing.T) {
	const url = "nats://127.0.0.1:0"
	for want, config := range map[string]Config{
		"no NATS URL": {URL: " , "}, "a-z, 0-9": {URL: url, Name: "a.b"}, "1 to 5 replicas": {URL: url, Replicas: 6},
		"not of the form": {URL: "nats://ada:s3cret@127.0.0.1:port"},
	} {
		_, err := config.dial(t.Context())
		require.ErrorContains(t, err, want)
	}
}

// BenchmarkSaves is how fast three NATS servers, all in this process, take the saves of many rooms at once.
func BenchmarkSaves(b *testing.B) {
	bucket, value := connect(b, Config{URL: startNATS(b, 3)[0]}).store, make([]byte, 1400)
	b.SetParallelism(128)
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		key, rev, err := "room."+ids.New(), store.Rev(0), error(nil)
		for err == nil && pb.Next() {
			rev, err = bucket.Put(b.Context(), key, value, rev)
		}
		assert.NoError(b, err)
	})
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "saves/s")
}

func freshName() string { return strings.ToLower(ids.New()) }

// connect waits out the first election.
func connect(t testing.TB, config Config) *connection {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for retry := time.Tick(100 * time.Millisecond); ; <-retry {
		b, err := config.dial(ctx)
		if err == nil {
			t.Cleanup(b.conn.Close)
			return b
		}
		require.True(t, errors.Is(err, ErrUnreachable) && ctx.Err() == nil, err)
	}
}

// startNATS runs real servers in this process, and returns their URLs.
func startNATS(t testing.TB, count int, changes ...func(*server.Options)) (urls []string) {
	for _, s := range startServers(t, count, changes...) {
		urls = append(urls, s.ClientURL())
	}
	return urls
}

func startServers(t testing.TB, count int, changes ...func(*server.Options)) (servers []*server.Server) {
	route := "nats://127.0.0.1:0" // JetStream wants one even of the first server, which the others then join
	for i := range count {
		options := &server.Options{Host: "127.0.0.1", Port: -1, NoSigs: true, JetStream: true, SyncAlways: true, StoreDir: t.TempDir(), ServerName: fmt.Sprint("n", i)}
		if count > 1 {
			options.Cluster = server.ClusterOpts{Name: "test", Host: "127.0.0.1", Port: -1}
			options.Routes = server.RoutesFromStr(route)
		}
		for _, change := range changes {
			change(options)
		}
		s, err := server.NewServer(options)
		require.NoError(t, err)
		s.Start()
		t.Cleanup(func() {
			s.Shutdown()
			s.WaitForShutdown()
		})
		require.True(t, s.ReadyForConnections(time.Minute))
		servers, route = append(servers, s), fmt.Sprint("nats://", s.ClusterAddr())
	}
	return servers
}
