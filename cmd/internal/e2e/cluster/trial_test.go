//go:build unix

package cluster_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

// trial is a cluster with a bot of each kind at home on each node, which play through one fault after another.
type trial struct {
	*cluster
	ledger *rig.Ledger
	rng    *rand.Rand
	bots   []*bot
	// lossyFrom is set from a fault that may cost Tetris its unsaved play to the end of that round.
	lossyFrom atomic.Pointer[time.Time]
}

func newTrial(r *cluster) *trial {
	t := r.t
	tr := &trial{cluster: r, ledger: rig.NewLedger(t), rng: rand.New(rand.NewPCG(rig.EnvNumber(t, "THROWDOWN_SEED", "1"), 0))}
	for home := range r.nodes {
		url, game := r.node(home).URL, []string{"rpsls", "rps"}[home%2]
		tr.addBot("solo", home, rig.TableRoutine{Table: rig.NewTable(t, url, game, 1)})
		tr.addBot("match", home, rig.TableRoutine{Table: rig.NewTable(t, url, game, 2)})
		tr.addBot("Tetris", home, rig.NewTetrisRoutine(rig.NewStacker(t, url), tr.ledger, tr.tetrisSavedBy))
		tr.addBot("name", home, rig.NewNameRoutine(rig.NewTab(t, url)))
	}
	return tr
}

func (tr *trial) addBot(kind string, home int, plays rig.Routine) {
	rng := rand.New(rand.NewPCG(tr.rng.Uint64(), 0))
	tr.bots = append(tr.bots, &bot{Routine: plays, kind: kind, cluster: tr.cluster, home: home, rng: rng, hosts: map[*rig.Tab]*node{}})
}

func (tr *trial) tetrisSavedBy() time.Time {
	if fault := tr.lossyFrom.Load(); fault != nil {
		return fault.Add(-time.Second)
	}
	return time.Now()
}

// round runs fault with every bot playing. Fault must leave three nodes running, and every bot must then play on.
func (tr *trial) round(fault func()) {
	ctx, abandon := context.WithCancel(tr.t.Context())
	var playing sync.WaitGroup
	defer playing.Wait()
	defer abandon()
	enough := make(chan struct{})
	for _, b := range tr.bots {
		b.moves = nil
		playing.Go(func() {
			if err := b.play(ctx, tr.ledger, enough); err != nil && ctx.Err() == nil {
				tr.t.Errorf("the %s bot of node %d, in room %q: %v", b.kind, b.home, b.RoomID(), err)
			}
		})
	}
	tr.awaitMoves(tr.bots, time.Now())
	<-time.After(time.Duration(500+tr.rng.IntN(1000)) * time.Millisecond) // so that faults come at any point between two renewals
	fault()
	tr.awaitMoves(tr.bots, time.Now())
	close(enough)
	playing.Wait()
	tr.lossyFrom.Store(nil)
	tr.ledger.CheckRecords(tr.node(tr.rng.IntN(3)).URL, false)
	if tr.t.Failed() {
		tr.t.FailNow()
	}
}

// strike counts a fault that comes now, and returns the time. If it is lossy, Tetris may go back to a second before.
func (tr *trial) strike(lossy bool) time.Time {
	tr.ledger.Mu.Lock()
	defer tr.ledger.Mu.Unlock()
	tr.ledger.Kills++
	now := time.Now()
	if lossy {
		tr.lossyFrom.Store(&now)
	}
	return now
}

// awaitMoves returns when each bot's game took a move that was sent after a time.
func (tr *trial) awaitMoves(bots []*bot, after time.Time) (moved []time.Time) {
	tr.t.Helper()
	for _, b := range bots {
		tr.until(fmt.Sprintf("the %s bot of node %d moves", b.kind, b.home), func() bool { return !b.firstMoveAfter(after).IsZero() })
		moved = append(moved, b.firstMoveAfter(after))
	}
	return moved
}

// tenantsOf returns the bots whose rooms a node owns. Each has a spectator or a player on another node.
func (tr *trial) tenantsOf(n *node) []*bot {
	return slices.DeleteFunc(slices.Clone(tr.bots), func(b *bot) bool {
		room := b.currentRoom()
		return room == "" || tr.ownerOf(room) != n.name
	})
}

// awaitTenants is tenantsOf, once a game of Tetris and a solo game have followed their players to the node.
func (tr *trial) awaitTenants(n *node) (tenants []*bot) {
	has := func(kind string) bool {
		return slices.ContainsFunc(tenants, func(b *bot) bool { return b.kind == kind })
	}
	tr.until("solo rooms are on their players' node", func() bool {
		tenants = tr.tenantsOf(n)
		return has("solo") && has("Tetris")
	})
	return tenants
}

// finish checks every record once more, and logs the tally.
func (tr *trial) finish() {
	tr.t.Helper()
	l := tr.ledger
	l.CheckRecords(tr.node(0).URL, true)
	tr.t.Logf("%d faults, %d facts checked, %d lost: %v", l.Kills, l.Total, l.Lost, l.Checked)
	for _, kind := range []string{"name", "solo game", "match", "Tetris board", "record"} {
		assert.NotZero(tr.t, l.Checked[kind], "no %s was checked", kind)
	}
}

// waits is how long games took no move, each counted from its fault.
type waits []time.Duration

func (w *waits) add(fault time.Time, moved ...time.Time) {
	for _, at := range moved {
		*w = append(*w, at.Sub(fault).Round(time.Millisecond))
	}
}

// report logs the figures. The limit is far above them, to tell only a broken mechanism from a busy machine.
func (tr *trial) report(what string, w waits, limit time.Duration) {
	tr.t.Helper()
	require.NotEmpty(tr.t, w, what)
	slices.Sort(w)
	tr.t.Logf("%s, over %d games: min %v, median %v, max %v", what, len(w), w[0], w[len(w)/2], w[len(w)-1])
	assert.Less(tr.t, w[len(w)-1], limit, what)
}
