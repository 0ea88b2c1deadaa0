package cluster

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/hub/cluster/internal/kv"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

const space = 256 << 10

func limitServer(o *server.Options) { o.JetStreamMaxStore = space }

func limitBucket(t *testing.T, url string, bytes int64) {
	config := storeStream(t, url).CachedInfo().Config
	config.MaxBytes = bytes
	_, err := jetStream(t, url).UpdateStream(t.Context(), config)
	require.NoError(t, err)
}

// fill writes the records of games that have just ended, and then crumbs, until nothing fits. It returns what was acknowledged.
func fill(t *testing.T, bucket *kv.Bucket) map[string][]byte {
	record, written := fmt.Sprintf(`{"version":1,"data":{"ended":%q}}`, time.Now().Format(time.RFC3339Nano)), map[string][]byte{}
	for _, size := range []int{32 << 10, 2 << 10, 0} {
		for {
			key, value := "record."+ids.New(), []byte(record+strings.Repeat(" ", size))
			if size == 0 {
				key, value = fmt.Sprint("item.", len(written)), nil
			}
			if _, err := bucket.Put(t.Context(), key, value, 0); err != nil {
				break
			}
			written[key] = value
		}
	}
	require.True(t, bucket.Full())
	return written
}

func TestRetentionFreesAFullJetStream(t *testing.T) {
	t.Parallel()
	// Ahead of the sweep, each logs this if its limit leaves no space for a lease.
	const noLease = "jetstream_full=true"
	for limit, start := range map[string]func(*testing.T) (url, logged string){
		"a lone server's": func(t *testing.T) (string, string) { return startNATS(t, 1, limitServer)[0], noLease },
		"the account's": func(t *testing.T) (string, string) {
			s := startServers(t, 1)[0]
			require.NoError(t, s.GlobalAccount().UpdateJetStreamLimits(map[string]server.JetStreamAccountLimits{
				"": {MaxStore: space, MaxMemory: -1, MaxStreams: -1, MaxConsumers: -1},
			}))
			return s.ClientURL(), noLease
		},
		"the bucket's, on three servers": func(t *testing.T) (string, string) {
			url := startNATS(t, 3)[0]
			connect(t, Config{URL: url})
			limitBucket(t, url, space)
			return url, "joined the cluster"
		},
	} {
		t.Run(limit, func(t *testing.T) {
			t.Parallel()
			url, logged := start(t)
			bucket := connect(t, Config{URL: url}).store
			kept, _ := play(t, bucket, "item.kept", "kept", 0, 5)
			_, log := startNode(t, Config{URL: url}, 12*time.Second)
			fill(t, bucket)
			log.await(t, logged)
			log.await(t, "removed expired items")
			require.Eventually(t, func() bool {
				_, err := bucket.Put(t.Context(), "item."+ids.New(), make([]byte, 8<<10), 0)
				return err == nil
			}, time.Minute, 100*time.Millisecond)
			holds(t, bucket, "item.kept", kept)
		})
	}
}

// Clustered servers that reach their own limit elect no leader, so that not even a purge works.
func TestFullServersLoseNothingWhenRestartedWithAHigherLimit(t *testing.T) {
	t.Parallel()
	var options []*server.Options
	servers := startServers(t, 3, limitServer, func(o *server.Options) { options = append(options, o) })
	config := Config{URL: servers[0].ClientURL()}
	written := fill(t, connect(t, config).store)
	for _, s := range servers {
		s.Shutdown()
		s.WaitForShutdown()
	}
	config.URL = startNATS(t, 3, func(o *server.Options) { o.StoreDir, options = options[0].StoreDir, options[1:] })[0]
	bucket := connect(t, config).store
	require.Eventually(t, func() bool {
		_, err := bucket.Put(t.Context(), "item."+ids.New(), make([]byte, space), 0)
		return err == nil
	}, time.Minute, 100*time.Millisecond)
	for key, value := range written {
		holds(t, bucket, key, value)
	}
}

func TestADeleteInAFullBucketStillNeedsTheRevision(t *testing.T) {
	t.Parallel()
	url := startNATS(t, 1)[0]
	bucket := connect(t, Config{URL: url}).store
	limitBucket(t, url, space)
	want, rev := play(t, bucket, "room.A", "room", 0, 5)
	fill(t, bucket)

	require.ErrorIs(t, bucket.Delete(t.Context(), "room.A", rev-1), store.ErrConflict)
	holds(t, bucket, "room.A", want)
	require.NoError(t, bucket.Delete(t.Context(), "room.A", rev))
	_, _, err := bucket.Get(t.Context(), "room.A")
	assert.ErrorIs(t, err, store.ErrNotFound)
}
