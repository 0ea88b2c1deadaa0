package cluster

import (
	"errors"
	"fmt"
	"net"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/hub/cluster/internal/kv"
	"github.com/throwdown-games/throwdown/hub/cluster/internal/lease"
)

// cutAtUpdate is a connection that breaks around a request to change a stream, as if its node were killed there.
type cutAtUpdate struct {
	net.Conn
	deliver bool
}

func (c cutAtUpdate) Dial(network, address string) (net.Conn, error) {
	conn, err := net.Dial(network, address)
	return cutAtUpdate{conn, c.deliver}, err
}

func (c cutAtUpdate) Write(data []byte) (int, error) {
	if !strings.Contains(string(data), "STREAM.UPDATE") {
		return c.Conn.Write(data)
	}
	var err error
	if c.deliver {
		_, err = c.Conn.Write(data)
	}
	return 0, errors.Join(err, c.Close(), net.ErrClosed)
}

func TestAnEarlierStoreIsUpgradedOnceItsNodesHaveGone(t *testing.T) {
	t.Parallel()
	for _, deliver := range []bool{false, true} {
		t.Run(fmt.Sprint("after a node died at the upgrade, which reached NATS: ", deliver), func(t *testing.T) {
			t.Parallel()
			address := startNATS(t, 1)[0]
			format := func() string { return storeStream(t, address).CachedInfo().Config.Metadata["throwdown_format"] }
			_, err := jetStream(t, address).CreateKeyValue(t.Context(), jetstream.KeyValueConfig{
				Bucket: "throwdown_store", LimitMarkerTTL: kv.MarkerLife, Metadata: map[string]string{"throwdown_format": "1"},
			})
			require.NoError(t, err)
			conn := jetStream(t, address).Conn()
			leases, err := kv.Open(t.Context(), conn, lease.Bucket("throwdown_leases", "throwdown.v1"), 1)
			require.NoError(t, err)
			old, err := kv.Open(t.Context(), conn, jetstream.KeyValueConfig{Bucket: "throwdown_store"}, 1)
			require.NoError(t, err)
			want, _ := play(t, old, "room.A", "room", 0, 0)
			require.NoError(t, leases.Set(t.Context(), "node.OLD", nil))

			_, err = Config{URL: address}.dial(t.Context())
			require.ErrorContains(t, err, "earlier release still hold leases (1)")
			require.NotErrorIs(t, err, ErrUnreachable)
			require.Equal(t, "1", format())

			require.NoError(t, leases.Unset(t.Context(), "node.OLD"))
			_, err = Config{URL: address, Options: []nats.Option{nats.SetCustomDialer(cutAtUpdate{deliver: deliver})}}.dial(t.Context())
			require.ErrorIs(t, err, ErrUnreachable)
			holds(t, connect(t, Config{URL: address}).store, "room.A", want)
			assert.Equal(t, "2", format())
			_, err = kv.Open(t.Context(), conn, jetstream.KeyValueConfig{Bucket: "throwdown_store"}, 1)
			assert.ErrorContains(t, err, "newer release")
		})
	}
}
