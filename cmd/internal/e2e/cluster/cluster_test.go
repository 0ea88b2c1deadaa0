//go:build unix

package cluster_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
	"github.com/throwdown-games/throwdown/cmd/internal/localnats"
)

// patience covers several elections on a busy machine. How long things really take is logged.
const patience = time.Minute

const storeStream, leasesStream = "KV_throwdown_store", "KV_throwdown_leases"

// cluster is three NATS servers and three nodes, all real processes.
type cluster struct {
	t     *testing.T
	nats  *localnats.Cluster
	js    nats.JetStreamContext
	flags []string
	nodes [3]atomic.Pointer[node]
}

type node struct {
	*rig.Server
	name, admin string
	mayHangUp   atomic.Bool // a fault excuses it for closing its sockets
}

// newCluster starts NATS, but no node. Each node will get flags.
func newCluster(t *testing.T, flags ...string) *cluster {
	dir := t.TempDir()
	servers, err := localnats.Prepare(dir, 3, "")
	require.NoError(t, err)
	t.Cleanup(servers.Stop)
	for i, s := range servers.Servers {
		stopAdvertising(t, filepath.Join(dir, s.Name, "nats.conf"))
		require.NoError(t, servers.Restart(t.Context(), i))
	}
	require.NoError(t, servers.AwaitHealthy(t.Context()))
	conn, err := nats.Connect(servers.URL(), nats.MaxReconnects(-1), nats.ReconnectWait(100*time.Millisecond))
	require.NoError(t, err)
	t.Cleanup(conn.Close)
	js, err := conn.JetStream(nats.MaxWait(time.Second))
	require.NoError(t, err)
	return &cluster{t: t, nats: servers, js: js, flags: append(flags, "--tick", "50ms")}
}

// stopAdvertising keeps a NATS server from telling a node of a way around its cable.
func stopAdvertising(t *testing.T, configFile string) {
	config, err := os.ReadFile(configFile)
	require.NoError(t, err)
	require.Contains(t, string(config), "cluster {")
	config = bytes.Replace(config, []byte("cluster {"), []byte("cluster { no_advertise: true,"), 1)
	require.NoError(t, os.WriteFile(configFile, config, 0o600)) //nolint:gosec // the test's own file
}

func (r *cluster) node(i int) *node { return r.nodes[i%len(r.nodes)].Load() }

// startNodes starts a node in each place that has none.
func (r *cluster) startNodes() *cluster {
	for i := range r.nodes {
		if r.node(i) == nil {
			r.startNode(i, r.nats.URL())
		}
	}
	return r
}

func (r *cluster) startNode(i int, natsURL string) {
	n := &node{}
	n.Server, n.admin = rig.ServeWithAdmin(r.t, slices.Concat(r.flags, []string{"--nats", natsURL})...)
	r.adopt(i, n)
}

// adopt puts a node that has just started in a place.
func (r *cluster) adopt(i int, n *node) {
	n.AwaitLogged(r.t, "joined the cluster")
	n.name = regexp.MustCompile(`node=(\S+)`).FindStringSubmatch(n.Log.String())[1]
	r.nodes[i%len(r.nodes)].Store(n)
	r.t.Cleanup(func() {
		if r.t.Failed() {
			routine := regexp.MustCompile(`.*"a request failed".*\n`)
			r.t.Logf("the log of node %d, %s:\n%s", i%len(r.nodes), n.name, routine.ReplaceAllString(n.Log.String(), ""))
		}
	})
}

// until polls, and gives up as soon as anything else has failed.
func (r *cluster) until(what string, done func() bool) {
	r.t.Helper()
	deadline := time.Now().Add(patience)
	for poll := time.Tick(25 * time.Millisecond); !done(); <-poll {
		require.False(r.t, r.t.Failed(), "gave up waiting until %s", what)
		require.True(r.t, time.Now().Before(deadline), "waited in vain until %s", what)
	}
}

func (r *cluster) awaitReadyz(n *node, status int) {
	r.t.Helper()
	r.until("/readyz changes", func() bool { return rig.StatusOf(r.t, n.URL+"/readyz") == status })
}

// ownerOf returns the name of the node that the store has as a room's owner.
func (r *cluster) ownerOf(room string) string {
	var stored *nats.RawStreamMsg
	r.until("the store gives room "+room, func() bool {
		stored, _ = r.js.GetLastMsg(storeStream, "$KV.throwdown_store.room."+room)
		if stored != nil && stored.Header.Get("Throwdown-Parts") != "" { // it has been appended to
			stored, _ = r.js.GetLastMsg(storeStream, "$KV.throwdown_store._part.room."+room+".0")
		}
		return stored != nil
	})
	var document struct{ Data struct{ Owner string } }
	assert.NoError(r.t, json.NewDecoder(bytes.NewReader(stored.Data)).Decode(&document))
	return document.Data.Owner
}

// leaderOf returns the index of the NATS server that leads a stream, once all three copies are up to date.
func (r *cluster) leaderOf(stream string) (leader int) {
	r.until(stream+" has three current replicas", func() bool {
		info, err := r.js.StreamInfo(stream)
		if err != nil {
			return false
		}
		followers := info.Cluster.Replicas
		leader = slices.IndexFunc(r.nats.Servers, func(s *localnats.Server) bool { return s.Name == info.Cluster.Leader })
		return leader >= 0 && len(followers) == 2 && followers[0].Current && followers[1].Current
	})
	return leader
}

func (r *cluster) takeovers() (sum float64) {
	for i := range r.nodes {
		sum += rig.Metric(r.t, r.node(i).admin, "cluster_takeovers_total")
	}
	return sum
}
