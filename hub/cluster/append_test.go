package cluster

import (
	"bytes"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// landing is about the size of the inputs that land a piece.
func landing(n int) []byte { return fmt.Appendf(nil, "%130d", n) }

// play puts a document and appends some landings to it.
func play(t testing.TB, s store.Store, key, document string, rev store.Rev, landings int) (value []byte, _ store.Rev) {
	value = bytes.Repeat([]byte(document), 1400/len(document))
	rev, err := s.Put(t.Context(), key, value, rev)
	require.NoError(t, err)
	for n := range landings {
		rev, err = s.Append(t.Context(), key, landing(n), rev)
		require.NoError(t, err)
		value = append(value, landing(n)...)
	}
	return value, rev
}

func holds(t *testing.T, s store.Store, key string, want []byte) {
	t.Helper()
	value, _, err := s.Get(t.Context(), key)
	require.NoError(t, err)
	assert.Equal(t, string(want), string(value))
}

func jetStream(t testing.TB, url string) jetstream.JetStream {
	conn, err := nats.Connect(url)
	require.NoError(t, err)
	t.Cleanup(conn.Close)
	js, err := jetstream.New(conn)
	require.NoError(t, err)
	return js
}

func storeStream(t testing.TB, url string) jetstream.Stream {
	stream, err := jetStream(t, url).Stream(t.Context(), "KV_throwdown_store")
	require.NoError(t, err)
	return stream
}

func TestALandingSendsUnder1KBAndAllAreReadInTwoRequests(t *testing.T) {
	t.Parallel()
	const framing = 110 // a message's verb, subjects and sizes, which the client does not count
	url, key := startNATS(t, 1)[0], "room."+freshName()
	owner, successor := connect(t, Config{URL: url}), connect(t, Config{URL: url})
	sent := func() uint64 { return owner.traffic().OutBytes + framing*owner.traffic().OutMsgs }
	want, rev := play(t, owner.store, key, "room", 0, 1)
	for n := range 60 {
		before := sent()
		next, err := owner.store.Append(t.Context(), key, landing(n), rev)
		require.NoError(t, err)
		require.LessOrEqual(t, sent()-before, uint64(1024))
		want, rev = append(want, landing(n)...), next
	}
	holds(t, successor.store, key, want)
	assert.EqualValues(t, 2, successor.store.Reads.Load())

	require.NoError(t, successor.store.Delete(t.Context(), key, rev))
	assert.EqualValues(t, 1, storeStream(t, url).CachedInfo().State.Msgs, "only the marker is left")
}

func TestANodeThatHasLostARoomCannotTouchItsSuccessorsAppends(t *testing.T) {
	t.Parallel()
	url := startNATS(t, 1)[0]
	loser, successor := connect(t, Config{URL: url}).store, connect(t, Config{URL: url}).store
	for landings := range 8 { // so that the late append finds the tail both short and full
		key := fmt.Sprint("room.", landings)
		_, rev := play(t, loser, key, "old", 0, landings)
		want, _ := play(t, successor, key, "new", rev, 12)
		_, err := loser.Append(t.Context(), key, landing(0), rev)
		require.ErrorIs(t, err, store.ErrConflict)
		holds(t, loser, key, want)
	}
}

func TestPartsComeFromTheLeaderIfAReplicaHasOthersAndAMissingOneIsDamage(t *testing.T) {
	t.Parallel()
	url := startNATS(t, 1)[0]
	b, js, stream := connect(t, Config{URL: url}), jetStream(t, url), storeStream(t, url)
	want, _ := play(t, b.store, "room.A", "room", 0, 1)

	config := stream.CachedInfo().Config
	config.AllowDirect = false
	_, err := js.UpdateStream(t.Context(), config)
	require.NoError(t, err)
	const part = "$KV.throwdown_store._part.room.A.0"
	_, err = js.Conn().Subscribe("$JS.API.DIRECT.GET.KV_throwdown_store", func(m *nats.Msg) {
		assert.NoError(t, m.RespondMsg(&nats.Msg{Header: nats.Header{nats.JSSubject: {part}}, Data: []byte("out of date")}))
	})
	require.NoError(t, err)
	require.NoError(t, js.Conn().Flush())
	holds(t, b.store, "room.A", want)

	require.NoError(t, stream.Purge(t.Context(), jetstream.WithPurgeSubject(part)))
	_, _, err = b.store.Get(t.Context(), "room.A")
	assert.ErrorIs(t, err, store.ErrDamaged)
}

// BenchmarkTakeover reads rooms from among 5,000 whose appends are interleaved, as in real play.
func BenchmarkTakeover(b *testing.B) {
	const rooms, landings, writers = 5000, 30, 100
	bucket := connect(b, Config{URL: startNATS(b, 1, func(o *server.Options) { o.SyncAlways = false })[0]}).store
	revs, document := make([]store.Rev, rooms), []byte(strings.Repeat("x", 1400))
	for n := range 1 + landings {
		write, data := bucket.Append, landing(n)
		if n == 0 {
			write, data = bucket.Put, document
		}
		var round sync.WaitGroup
		for first := range writers {
			round.Go(func() {
				for room := first; room < rooms; room += writers {
					rev, err := write(b.Context(), fmt.Sprint("room.", room), data, revs[room])
					assert.NoError(b, err)
					revs[room] = rev
				}
			})
		}
		round.Wait()
	}
	for room := 0; b.Loop(); room++ {
		_, _, err := bucket.Get(b.Context(), fmt.Sprint("room.", room%rooms))
		require.NoError(b, err)
	}
}
