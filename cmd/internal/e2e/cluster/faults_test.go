//go:build unix

package cluster_test

import (
	"net/http"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

const (
	// shortGrace is less than a lease lasts, so a forfeit clock that ran through one would end the match.
	shortGrace = "--grace=5s"
	// pastALease is longer than a silent node is waited for.
	pastALease    = 8 * time.Second
	failoverLimit = 25 * time.Second
	// pastTheProbes is longer than a node whose process has gone is waited for.
	pastTheProbes = 1200 * time.Millisecond

	endedALease = "ended the lease of a node"
)

// THROWDOWN_NODE_KILLS and THROWDOWN_SEED choose a longer or another run.
func TestTheGamesOfAKilledNodeGoOnElsewhere(t *testing.T) {
	t.Parallel()
	tr := newTrial(newCluster(t, shortGrace).startNodes())
	var stayers, movers waits
	for i := range int(rig.EnvNumber(t, "THROWDOWN_NODE_KILLS", "3")) { //nolint:gosec // a small count
		tr.round(func() {
			victim, d := tr.node(i), tr.newDuel(i)
			tr.awaitTenants(victim)
			victim.mayHangUp.Store(true)
			killed := tr.strike(true)
			require.NoError(t, victim.Process.Kill())
			require.EqualError(t, victim.Wait(), "signal: killed")
			dead := time.Now()
			tenants := slices.DeleteFunc(tr.tenantsOf(victim), func(b *bot) bool { return tr.node(b.home) != victim })
			stayers.add(killed, d.goOn())
			movers.add(killed, tr.awaitMoves(tenants, dead)...)
			d.end()
			assert.Regexp(t, endedALease+".* peer="+victim.name, tr.node(i+1).Log.String()+tr.node(i+2).Log.String())
			tr.startNode(i, tr.nats.URL())
			assert.NotZero(t, tr.takeovers())
			t.Logf("kill %d: the slowest game so far took %v", i+1, slices.Max(slices.Concat(stayers, movers)))
		})
	}
	tr.report("from kill -9 to the next move of a player on another node", stayers, failoverLimit)
	tr.report("from kill -9 to the next move of a bot, which first reconnects and audits", movers, failoverLimit)
	tr.report("from kill -9 to the next move", slices.Concat(stayers, movers), failoverLimit)
	tr.finish()
}

func TestAFrozenNodeThatWakesNeitherOverwritesNorAcknowledges(t *testing.T) {
	t.Parallel()
	tr := newTrial(newCluster(t).startNodes())
	var failovers waits
	for i := range 2 {
		tr.round(func() {
			victim, d := tr.node(i), tr.newDuel(i)
			tr.awaitTenants(victim)
			frozen := tr.strike(true)
			freeze(t, victim)
			defer func() { _ = victim.Process.Signal(syscall.SIGCONT) }() // or a failure would leave bots waiting
			d.sendStrayPick()
			failovers.add(frozen, d.goOn())

			require.NoError(t, victim.Process.Signal(syscall.SIGCONT))
			assert.Contains(t, []wire.Code{wire.ErrUnavailable, wire.ErrStaleRound}, d.strayAnswer().Code)
			d.awaitVictimsWatchers()
			tr.awaitReadyz(victim, http.StatusOK)
			d.end(d.stray, d.spectator)
		})
	}
	tr.report("from SIGSTOP to the next move", failovers, failoverLimit)
	tr.finish()
}

// freeze returns once the node has stopped.
func freeze(t *testing.T, n *node) {
	require.NoError(t, n.Process.Signal(syscall.SIGSTOP))
	var status syscall.WaitStatus
	_, err := syscall.Wait4(n.Process.Pid, &status, syscall.WUNTRACED, nil)
	require.NoError(t, err)
}

func TestANodeCutOffFromNATSSaysSoRefusesPicksAndRecovers(t *testing.T) {
	t.Parallel()
	r := newCluster(t)
	link := newCable(t, r.nats)
	r.startNode(0, link.url)
	tr, victim := newTrial(r.startNodes()), r.node(0)
	var failovers waits
	cutOff := func(how cableState) *duel {
		d := tr.newDuel(0)
		tr.awaitTenants(victim)
		victim.mayHangUp.Store(true)
		cut := tr.strike(true)
		link.set(how)
		d.sendStrayPick()
		failovers.add(cut, d.goOn())
		assert.Equal(t, http.StatusServiceUnavailable, rig.StatusOf(t, victim.URL+"/readyz"), "a node stops its games before another has them")
		assert.Equal(t, wire.ErrUnavailable, d.strayAnswer().Code)
		assert.Equal(t, http.StatusOK, rig.StatusOf(t, victim.URL+"/healthz"))
		return d
	}
	mend := func() {
		mended := time.Now()
		link.set(cableWhole)
		tr.awaitReadyz(victim, http.StatusOK)
		t.Logf("/readyz gave 200 %v after the mending", time.Since(mended).Round(time.Millisecond))
	}
	tr.round(func() {
		d := cutOff(cableSilent)
		mend()
		d.awaitVictimsWatchers()
		d.end(d.stray, d.spectator)
	})
	tr.round(func() { // for so long that the node sends its players away, in time for them not to forfeit
		d := cutOff(cableRefusing)
		d.end()
		_, err := d.spectator.Ask(rig.Renaming("Bo"))
		assert.True(t, rig.RefusedAs(err, wire.ErrUnavailable), "a rename got %v", err)
		assert.Equal(t, websocket.StatusTryAgainLater, websocket.CloseStatus(d.spectator.Drain()))
		tr.awaitMoves(tr.bots, time.Now())
		mend()
		tr.until("the node takes players", func() bool { return d.spectator.Dial(t.Context(), victim.URL) == nil })
		tr.insist(d.spectator, rig.InRoom("watch", d.room))
		d.expect("match", d.spectator, 2, "spock", "lizard")
	})
	tr.report("from the cut to the next move", failovers, failoverLimit)
	tr.finish()
}

func TestLosingNATSServersLosesNothingAndMovesNoRoom(t *testing.T) {
	t.Parallel()
	tr := newTrial(newCluster(t, shortGrace).startNodes())
	excuseHangUps := func() { // elections can follow each other on a busy machine, until nodes send their players away
		for i := range tr.nodes {
			tr.node(i).mayHangUp.Store(true)
		}
	}
	for _, stream := range []string{storeStream, leasesStream} {
		tr.round(func() {
			leader := tr.leaderOf(stream)
			excuseHangUps()
			killed := tr.strike(false)
			tr.nats.Kill(leader)
			var stalls waits
			stalls.add(killed, tr.awaitMoves(tr.bots, time.Now())...)
			tr.report("from kill -9 of the leader of "+stream+" to the next move", stalls, patience)
			tr.awaitMoves(tr.bots, killed.Add(pastALease))
			require.NoError(t, tr.nats.Restart(t.Context(), leader))
			require.NoError(t, tr.nats.AwaitHealthy(t.Context()))
		})
		require.Zero(t, tr.takeovers(), "after the leader of %s died", stream)
	}
	tr.round(func() { loseAllOfNATS(tr) })
	assert.Zero(t, tr.takeovers(), "after all of NATS was down")
	tr.finish()
}

// THROWDOWN_NATS_RESTARTS chooses a longer run. Node 0 knows of one NATS server only, so it
// has no responders for as long as that is down. The others reconnect to another at once.
func TestRestartingNATSServersMovesNoRoom(t *testing.T) {
	t.Parallel()
	r := newCluster(t)
	r.startNode(0, r.nats.Servers[0].URL)
	tr := newTrial(r.startNodes())
	for i := range tr.nodes {
		tr.node(i).mayHangUp.Store(true)
	}
	for i := range int(rig.EnvNumber(t, "THROWDOWN_NATS_RESTARTS", "1")) { //nolint:gosec // a small count
		tr.round(func() {
			server := i % len(tr.nats.Servers)
			tr.strike(true)
			if i%2 == 0 {
				tr.nats.Kill(server)
			} else {
				tr.nats.Servers[server].Stop()
			}
			<-time.After(pastTheProbes)
			require.NoError(t, tr.nats.Restart(t.Context(), server))
			require.NoError(t, tr.nats.AwaitHealthy(t.Context()))
		})
		for n := range tr.nodes {
			require.NotContains(t, tr.node(n).Log.String(), endedALease, "after restart %d", i+1)
		}
	}
	t.Logf("%v takeovers", tr.takeovers())
	assert.Zero(t, tr.takeovers())
	tr.finish()
}

func loseAllOfNATS(tr *trial) {
	t, player := tr.t, rig.NewTab(tr.t, tr.node(0).URL)
	room := tr.insist(player, rig.Opening("rpsls")).Topic
	killed := tr.strike(false)
	for i := range tr.nats.Servers {
		tr.nats.Kill(i)
	}
	_, err := player.Ask(rig.Picking(room, "rock", 1))
	assert.True(t, rig.RefusedAs(err, wire.ErrUnavailable), "a pick got %v", err)
	for i := range tr.nodes {
		tr.awaitReadyz(tr.node(i), http.StatusServiceUnavailable)
	}
	<-time.After(pastALease - time.Since(killed))

	restarted := time.Now()
	for i := range tr.nats.Servers {
		require.NoError(t, tr.nats.Restart(t.Context(), i))
	}
	var stalls waits
	stalls.add(restarted, tr.awaitMoves(tr.bots, restarted)...)
	tr.report("from the restart of all of NATS to the next move", stalls, patience)
	for i := range tr.nodes {
		tr.awaitReadyz(tr.node(i), http.StatusOK)
	}
}

func TestARollingRestartLosesNothingAndLeavesTetrisAsItStood(t *testing.T) {
	t.Parallel()
	tr := newTrial(newCluster(t, shortGrace).startNodes())
	var handovers, comebacks waits
	for i := range tr.nodes {
		tr.round(func() {
			victim := tr.node(i)
			player, spectator := rig.NewTab(t, victim.URL), rig.NewTab(t, tr.node(i+1).URL)
			room := tr.insist(player, rig.Opening("tetris")).Topic
			tr.insist(spectator, rig.InRoom("watch", room))
			require.Equal(t, victim.name, tr.ownerOf(room))
			d, tenants := tr.newDuel(i), tr.awaitTenants(victim)
			tr.insist(player, rig.InRoom("start", room))
			require.NoError(t, player.Await(func() bool { // a piece in mid-fall, which only the last save can hold
				piece := rig.ViewOf[rig.TetrisRoom](player, room).State.Piece
				return piece.N >= 2 && piece.Y >= 0
			}))

			victim.mayHangUp.Store(true)
			signalled := tr.strike(false)
			require.NoError(t, victim.Process.Signal(syscall.SIGTERM))
			assert.Equal(t, websocket.StatusServiceRestart, websocket.CloseStatus(player.Drain()))
			closed := time.Now()
			handovers.add(signalled, d.goOn())
			comebacks.add(signalled, tr.awaitMoves(tenants, closed)...)
			require.NoError(t, victim.Wait())

			tr.insist(spectator, rig.InRoom("watch", room))
			stood, found := rig.ViewOf[rig.TetrisRoom](player, room), rig.ViewOf[rig.TetrisRoom](spectator, room)
			tr.ledger.Check("exact Tetris", found.State == stood.State && found.Status == wire.Paused, stood, found)
			d.end()
			tr.startNode(i, tr.nats.URL())
		})
	}
	tr.report("from SIGTERM to the next move of a player on another node", handovers, failoverLimit)
	tr.report("from SIGTERM to the next move of a bot, which first reconnects and audits", comebacks, failoverLimit)
	assert.Less(t, slices.Min(handovers), 4*time.Second, "every game waited for a lease to lapse")
	tr.finish()
}
