package cluster

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/hub/cluster/internal/kv"
	"github.com/throwdown-games/throwdown/hub/internal/identity"
	"github.com/throwdown-games/throwdown/hub/internal/metrics"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// storeToImport returns a data folder with a cookie key, and with item.A, which ends in an append.
func storeToImport(t *testing.T, value string) (dir string) {
	dir = t.TempDir()
	s, err := store.OpenBolt(dir, metrics.New())
	require.NoError(t, err)
	_, err = s.Put(t.Context(), identity.Key(), []byte("ours"), 0)
	require.NoError(t, err)
	rev, err := s.Put(t.Context(), "item.A", []byte(value), 0)
	require.NoError(t, err)
	_, err = s.Append(t.Context(), "item.A", []byte("NEWEST"), rev)
	require.NoError(t, err)
	require.NoError(t, s.Close())
	return dir
}

func TestImportingAgainBringsBackNothingThatANodeDeleted(t *testing.T) {
	t.Parallel()
	dir, config := storeToImport(t, "a"), Config{URL: startNATS(t, 1)[0]}
	copied, err := Import(t.Context(), dir, config)
	require.NoError(t, err)
	require.Equal(t, 2, copied)

	node := connect(t, config)
	require.NoError(t, node.leases.Set(t.Context(), "node.A", nil))
	_, rev, err := node.store.Get(t.Context(), "item.A")
	require.NoError(t, err)
	require.NoError(t, node.store.Delete(t.Context(), "item.A", rev))
	copied, err = Import(t.Context(), dir, config)
	require.NoError(t, err)
	assert.Zero(t, copied)
	assert.Equal(t, []string{identity.Key()}, keysIn(t, node.store))
}

func TestAStoreThatHasChangedIsNotMixedWithItsEarlierCopy(t *testing.T) {
	t.Parallel()
	dir, config := storeToImport(t, "before"), Config{URL: startNATS(t, 1)[0]}
	for range 2 {
		_, err := Import(t.Context(), dir, config)
		require.NoError(t, err)
	}
	_, err := Import(t.Context(), storeToImport(t, "after"), config)
	assert.ErrorIs(t, err, errChanged)
}

func TestAnImportThatFailedIsFinishedEvenAfterANodeHasRun(t *testing.T) {
	t.Parallel()
	large := strings.Repeat("a", space)
	dir, config := storeToImport(t, large), Config{URL: startNATS(t, 1)[0]}
	node := connect(t, config)
	limitBucket(t, config.URL, space/2)
	_, err := Import(t.Context(), dir, config)
	require.ErrorIs(t, err, kv.ErrFull)
	holds(t, node.store, identity.Key(), []byte("ours"))

	require.NoError(t, node.leases.Set(t.Context(), "node.A", nil))
	limitBucket(t, config.URL, -1)
	_, err = Import(t.Context(), dir, config)
	require.NoError(t, err)
	holds(t, node.store, "item.A", []byte(large+"NEWEST"))
}

func TestARefusedImportLeavesAnEarlierClusterAsItWas(t *testing.T) {
	t.Parallel()
	url := startNATS(t, 1)[0]
	old, err := kv.Open(t.Context(), jetStream(t, url).Conn(), jetstream.KeyValueConfig{Bucket: "throwdown_store"}, 1)
	require.NoError(t, err)
	require.NoError(t, old.Set(t.Context(), identity.Key(), []byte("theirs")))

	_, err = Import(t.Context(), storeToImport(t, "a"), Config{URL: url})
	require.ErrorIs(t, err, errOtherKey)
	assert.Equal(t, "1", storeStream(t, url).CachedInfo().Config.Metadata["throwdown_format"])
	assert.Equal(t, []string{identity.Key()}, keysIn(t, old))
}

func TestAnImportSaysThatMovesWereLostToDamage(t *testing.T) {
	t.Parallel()
	dir, config := storeToImport(t, "a"), Config{URL: startNATS(t, 1)[0]}
	path := filepath.Join(dir, store.FileName)
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, bytes.ReplaceAll(content, []byte("NEWEST"), []byte("NEWESt")), 0o600)) //nolint:gosec // the test's own folder

	_, err = Import(t.Context(), dir, config)
	require.ErrorContains(t, err, "log of recent moves is damaged")
	holds(t, connect(t, config).store, "item.A", []byte("a"))
}
