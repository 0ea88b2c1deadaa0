package localnats_test

import (
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/cmd/internal/localnats"
)

func connect(t *testing.T, url string) jetstream.JetStream {
	t.Helper()
	conn, err := nats.Connect(url, nats.NoReconnect())
	require.NoError(t, err)
	t.Cleanup(conn.Close)
	js, err := jetstream.New(conn)
	require.NoError(t, err)
	return js
}

func TestAKilledServerComesBackWithItsAddressAndData(t *testing.T) {
	c, err := localnats.Start(t.Context(), t.TempDir(), 1, "")
	require.NoError(t, err)
	defer c.Stop()
	url := c.URL()
	_, err = connect(t, url).CreateKeyValue(t.Context(), jetstream.KeyValueConfig{Bucket: "kept"})
	require.NoError(t, err)

	c.Kill(0)
	_, err = nats.Connect(url)
	require.ErrorIs(t, err, nats.ErrNoServers)

	require.NoError(t, c.Restart(t.Context(), 0))
	require.NoError(t, c.AwaitHealthy(t.Context()))
	_, err = connect(t, url).KeyValue(t.Context(), "kept")
	require.NoError(t, err)
}

func TestAServerThatCannotStartIsQuoted(t *testing.T) {
	_, err := localnats.Start(t.Context(), t.TempDir(), 1, "no_such_setting: 1")
	require.ErrorContains(t, err, `unknown field "no_such_setting"`)
}
