package alone

import (
	"fmt"
	"strings"
)

// cost is what a load added to a cluster's counters.
type cost struct {
	load        string
	units       float64 // of the load, such as game-seconds
	total, idle tally
	landings    float64  // only of Tetris
	latencies   []bucket // only of matches
}

// costRows has a row for each figure of each load, with the values of all the runs.
func costRows(runs [][]cost) (rows []Row) {
	for load, first := range runs[0] {
		rows = append(rows, note("**"+first.load+"**", "1 / 2 / 4 nodes"))
		for i, figure := range first.figures() {
			var values []string
			for _, run := range runs {
				values = append(values, run[load].figures()[i].Ours)
			}
			rows = append(rows, note(figure.Figure, strings.Join(values, " / ")))
		}
	}
	return rows
}

// figures leaves out what the cluster does in the same time with no games.
func (c cost) figures() []Row {
	net := c.total
	if c.idle != nil {
		net = net.less(c.idle, net[elapsed]/c.idle[elapsed])
	}
	each := func(figure, format string, count float64) Row {
		return note(figure, fmt.Sprintf(format, count/c.units))
	}
	writes := func(bucket string) float64 { return net[bucketWrites+`{bucket="`+bucket+`"}`] }
	rows := []Row{
		each("messages to NATS", "%.2f", net[sentToNATS]),
		each("messages from NATS", "%.2f", net[heardOfNATS]),
		each("bytes to NATS", "%.0f", net["in_client_bytes"]),
		each("bytes from NATS", "%.0f", net["out_client_bytes"]),
		each("bytes between NATS servers", "%.0f", net["in_bytes"]-net["in_client_bytes"]),
		each("reads", "%.3f", net[bucketReads]),
		each("writes to the store", "%.3f", writes("store")),
		each("writes to presence", "%.3f", writes("presence")),
		each("writes to leases", "%.3f", writes("leases")),
		each("CPU of the nodes, µs", "%.0f", 1e6*net[nodeCPU]),
		each("CPU of the NATS servers, µs", "%.0f", 1e6*net[natsCPU]),
	}
	if c.landings > 0 {
		rows = append(rows, each("landings", "%.3f", c.landings))
	}
	if c.latencies != nil {
		p99, _ := p99Between(make([]bucket, len(c.latencies)), c.latencies) // every pick is a write
		rows = append(rows,
			note("CPU of the nodes per write, µs", fmt.Sprintf("%.0f", 1e6*net[nodeCPU]/writes("store"))),
			note("CPU of the NATS servers per write, µs", fmt.Sprintf("%.0f", 1e6*net[natsCPU]/writes("store"))),
			note("mean time of a write", fmt.Sprintf("%.2f ms", 1e3*net[writeLatency+"_sum"]/net[writeLatency+"_count"])),
			note("p99 of a write", millis(p99)),
			note("messages by NATS's /varz, as a share of the nodes' count: to, from",
				percent(c.total["in_client_msgs"]/c.total[sentToNATS])+", "+percent(c.total["out_client_msgs"]/c.total[heardOfNATS])))
	}
	return rows
}
