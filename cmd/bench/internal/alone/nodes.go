package alone

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"time"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/proc"
	"github.com/throwdown-games/throwdown/cmd/internal/localnats"
)

// nodes is one cluster: the servers of a trial of its own, and their NATS.
type nodes struct {
	*trial
	nats *localnats.Cluster
}

// withNATS runs use on three new NATS servers, unless the trial has failed.
func (t *trial) withNATS(use func(*localnats.Cluster)) {
	dir, err := proc.Scratch("nats-")
	defer func() { _ = os.RemoveAll(dir) }()
	if !t.check(err) {
		return
	}
	nats, err := localnats.Start(t.ctx, dir, 3, "")
	if err != nil {
		t.fail(err)
		return
	}
	defer nats.Stop()
	use(nats)
}

// onNodes runs use on a new cluster, in which nothing that an earlier load left behind can be counted.
func (t *trial) onNodes(nats *localnats.Cluster, name string, count int, use func(nodes)) {
	n := nodes{newTrial(t.ctx), nats}
	defer func() { t.check(n.end()) }()
	for range count {
		s := n.serve("--nats", nats.URL(), "--nats-name", name)
		n.await("a node to be ready", func() bool {
			_, err := proc.Get(n.ctx, s.URL+"/readyz")
			return err == nil
		})
	}
	for _, s := range n.servers {
		n.await("the nodes to meet", func() bool { return s.metric("throwdown_cluster_nodes") == float64(count) })
	}
	if n.running() {
		use(n)
	}
}

func (t *trial) await(what string, done func() bool) {
	for began := time.Now(); t.running() && !done(); t.rest(50 * time.Millisecond) {
		if time.Since(began) > 2*patience {
			t.fail(fmt.Errorf("gave up waiting for %s", what))
		}
	}
}

// socket is where round robin sends connection i.
func (n nodes) socket(i int) string { return n.servers[i%len(n.servers)].socket }

// tally is counters by name: the nodes' metrics, the fields of NATS's /varz, and these.
type tally map[string]float64

const (
	elapsed = "seconds"
	nodeCPU = "nodes' CPU seconds"
	natsCPU = "NATS's CPU seconds"

	sentToNATS   = "throwdown_cluster_messages_sent_total"
	heardOfNATS  = "throwdown_cluster_messages_received_total"
	bucketReads  = "throwdown_cluster_reads_total"
	bucketWrites = "throwdown_cluster_writes_total"
	writeLatency = "throwdown_store_latency_seconds"
)

var metricLine = regexp.MustCompile(`(?m)^(throwdown_\w+)(\{.*\})? (.+)$`)

// addMetrics counts a series with labels both under them and under its bare name.
func (sum tally) addMetrics(page string) {
	for _, line := range metricLine.FindAllStringSubmatch(page, -1) {
		value, _ := strconv.ParseFloat(line[3], 64) // Prometheus writes them with strconv
		sum[line[1]] += value
		if line[2] != "" {
			sum[line[1]+line[2]] += value
		}
	}
}

// read sums every counter over the nodes and the NATS servers.
func (n nodes) read() tally {
	sum := tally{}
	for _, s := range n.servers {
		sum.addMetrics(s.admin("/metrics"))
		sum[nodeCPU] += proc.ThreadCPU(s.Pid()).Seconds()
	}
	for _, s := range n.nats.Servers {
		var fields map[string]any
		if page, err := proc.Get(n.ctx, s.MonitorURL+"/varz"); n.check(err) {
			n.check(json.Unmarshal(page, &fields))
		}
		for name, field := range fields {
			number, _ := field.(float64)
			sum[name] += number
		}
		sum[natsCPU] += proc.ThreadCPU(s.Pid()).Seconds()
	}
	for _, name := range []string{sentToNATS, heardOfNATS, bucketWrites, nodeCPU, natsCPU, "in_client_msgs", "out_client_bytes"} {
		if sum[name] == 0 {
			n.fail(fmt.Errorf("found no count of %s", name))
		}
	}
	return sum
}

// during returns what a load added to the counters. It first lets the set-up's last writes end.
func (n nodes) during(load func()) tally {
	n.rest(1500 * time.Millisecond)
	before, began := n.read(), time.Now()
	load()
	seconds := time.Since(began).Seconds()
	added := n.read().less(before, 1)
	added[elapsed] = seconds
	return added
}

func (sum tally) less(other tally, times float64) tally {
	rest := tally{}
	for name, value := range sum {
		rest[name] = value - times*other[name]
	}
	return rest
}

// latencies returns the histogram of the writes to the store, in the buckets of a page of metrics.
func (sum tally) latencies(page string) (histogram []bucket) {
	for _, b := range parseBuckets(page, writeLatency) {
		histogram = append(histogram, bucket{b.seconds, sum[fmt.Sprintf(`%s_bucket{le="%g"}`, writeLatency, b.seconds)]})
	}
	return histogram
}
