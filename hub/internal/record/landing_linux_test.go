package record_test

import (
	"crypto/rand"
	"fmt"
	mathrand "math/rand/v2"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/tetris"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/metrics"
	"github.com/throwdown-games/throwdown/hub/internal/record"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/room/roomstore"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

const (
	games        = 2000
	landingEvery = 4 * time.Second
)

// stacker saves as a room of Tetris does, for a player who presses four keys a second and never loses.
type stacker struct {
	store store.Store
	id    string
	rev   store.Rev
	doc   core.Document
	piece int
}

func newStacker(tb testing.TB, s store.Store) *stacker {
	rules := tetris.New(0)
	doc, err := core.Plan{Game: rules, Players: []string{ids.New()}}.Document(rand.Reader, time.Now())
	require.NoError(tb, err)
	doc.Snapshot, err = engine.Start(rules, engine.Setup{Seats: 1}, doc.Seed).Save()
	require.NoError(tb, err)
	p := &stacker{store: s, id: ids.New(), doc: doc}
	p.rev, err = roomstore.Put(tb.Context(), s, p.id, &core.Save{Document: &doc}, 0)
	require.NoError(tb, err)
	return p
}

func (p *stacker) land(tb testing.TB, hurried bool) {
	p.piece++
	saved := len(p.doc.Journal.Packed)
	for i := range 20 {
		in := engine.Input{Kind: engine.Tick}
		if i%5 != 0 {
			move := []string{"left", "right", "down"}[mathrand.N(3)]
			in = engine.Input{Kind: engine.Move, Seat: "a", Move: move, Args: fmt.Appendf(nil, `{"n":%d}`, p.piece)}
		}
		p.doc.Journal.Add(mathrand.Int64N(400), in)
	}
	ctx, save := tb.Context(), &core.Save{Inputs: p.doc.Journal.Packed[saved:]}
	if !hurried {
		ctx = store.Unhurried(ctx, time.Now())
	}
	if p.doc.Journal.Full() {
		chunk := core.Chunk{ID: ids.New(), Game: core.GameID(p.doc.Seed), Saved: time.Now()}
		chunk.Journal, _ = p.doc.Journal.Seal(chunk.ID)
		save = &core.Save{Document: &p.doc, Chunks: []core.Chunk{chunk}}
	}
	err := record.NewArchive(p.store, 0).File(ctx, p.id, save.Chunks, nil)
	if err == nil {
		p.rev, err = roomstore.Put(ctx, p.store, p.id, save, p.rev)
	}
	assert.NoError(tb, err)
}

func diskBytes(tb testing.TB) (written float64) {
	text, err := os.ReadFile("/proc/self/io")
	require.NoError(tb, err)
	_, count, _ := strings.Cut(string(text), "\nwrite_bytes:")
	_, err = fmt.Sscan(count, &written)
	require.NoError(tb, err)
	return written
}

// play lands pieces at a player's pace for a time, and returns the bytes that went to the disk for each.
func play(tb testing.TB, all []*stacker, length time.Duration) float64 {
	var landings atomic.Int64
	var playing sync.WaitGroup
	before, began := diskBytes(tb), time.Now()
	for _, p := range all {
		playing.Go(func() {
			for at := mathrand.N(landingEvery); at < length; at += landingEvery*3/4 + mathrand.N(landingEvery/2) {
				<-time.After(time.Until(began.Add(at)))
				p.land(tb, false)
				landings.Add(1)
			}
		})
	}
	playing.Wait()
	return (diskBytes(tb) - before) / float64(landings.Load())
}

// prepare returns games whose ages are spread from youngest to oldest.
func prepare(tb testing.TB, youngest, oldest time.Duration) []*stacker {
	s, err := store.OpenBolt(tb.TempDir(), metrics.New())
	require.NoError(tb, err)
	tb.Cleanup(func() { assert.NoError(tb, s.Close()) })
	all := make([]*stacker, games)
	var preparing sync.WaitGroup
	for i := range all {
		all[i] = newStacker(tb, s)
	}
	for i := range all {
		preparing.Go(func() {
			for range (youngest + mathrand.N(oldest-youngest)) / landingEvery {
				all[i].land(tb, true)
			}
		})
	}
	preparing.Wait()
	return all
}

// BenchmarkLanding needs its temporary folder on a disk. The old games' ages span two chunks, so that these come evenly.
func BenchmarkLanding(b *testing.B) {
	for _, age := range []struct {
		name             string
		youngest, oldest time.Duration
	}{{"young", 0, time.Minute}, {"old", 21 * time.Minute, 39 * time.Minute}} {
		b.Run(age.name, func(b *testing.B) {
			all := prepare(b, age.youngest, age.oldest)
			for b.Loop() {
				b.ReportMetric(play(b, all, 20*time.Second), "disk-B/landing")
			}
		})
	}
}
