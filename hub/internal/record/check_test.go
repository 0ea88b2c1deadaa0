package record_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/record"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/room/roomstore"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

func TestCheckFollowsTheChainOfAJournal(t *testing.T) {
	ctx, s, id := t.Context(), &store.Memory{}, ids.New()
	room, chunk := &core.Document{}, core.Chunk{ID: ids.New()}
	room.Journal.Add(1, engine.Input{Kind: engine.Tick})
	chunk.Journal, _ = room.Journal.Seal(chunk.ID)
	archive := record.NewArchive(s, 0)
	require.NoError(t, archive.File(ctx, id, nil, []*core.Finished{{ID: id, Journal: room.Journal}}))
	_, err := roomstore.Put(ctx, s, id, &core.Save{Document: room}, 0)
	require.NoError(t, err)

	for _, key := range []string{"room." + id, "record." + id} {
		require.ErrorContains(t, record.Check(ctx, s, key), key+": damaged or unreadable: the chain of its journal breaks at "+chunk.ID)
	}
	require.NoError(t, archive.File(ctx, id, []core.Chunk{chunk}, nil))
	assert.NoError(t, s.Keys(ctx, "", func(key string) error { return record.Check(ctx, s, key) }))
}
