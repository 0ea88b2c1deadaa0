package console

import (
	"maps"
	"net/http"
	"os"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/hub/internal/metrics"
)

// health is how the whole server is doing.
type health struct {
	Online int    `json:"online"`
	Nodes  []node `json:"nodes"`
	// Site is where players go, if the server knows.
	Site string `json:"site,omitempty"`
}

// node is how one node is doing. Times are in seconds, and the three delays are recent 99th percentiles.
type node struct {
	ID      string `json:"id"`
	Machine string `json:"machine"`
	// Problem is empty if all is well.
	Problem     string  `json:"problem"`
	Uptime      float64 `json:"uptime"`
	Connections int     `json:"connections"`
	Rooms       int     `json:"rooms"`
	MoveDelay   float64 `json:"move_delay"`
	TickDelay   float64 `json:"tick_delay"`
	StoreDelay  float64 `json:"store_delay"`
	Unsaved     float64 `json:"unsaved"`
}

func (c *console) health(r *http.Request) (any, error) {
	var h health
	if c.PublicURL != "" {
		h.Site = c.PublicURL + c.Prefix
	}
	h.Online, _ = c.Backend.First(nil, 0)
	answers := c.healthOfNodes.ask(r.Context(), "")
	for _, id := range slices.Sorted(maps.Keys(answers)) {
		if answers[id] == nil {
			answers[id] = &node{ID: id, Problem: "not answering"}
		}
		h.Nodes = append(h.Nodes, *answers[id])
	}
	return h, nil
}

// newHealthCheck returns what describes this node.
func newHealthCheck(env Env) func(string) node {
	machine, _ := os.Hostname() // only a label
	started, m := time.Now(), env.Metrics
	moves, ticks, commits := metrics.NewRecent(m.MoveLatency), metrics.NewRecent(m.TickLateness), metrics.NewRecent(m.StoreLatency)
	return func(string) node {
		problem := env.Unready()
		if problem == "" && env.Backlog.Overloaded() {
			problem = "overloaded, and turning new games away"
		}
		return node{
			ID: env.Backend.Node(), Machine: machine, Problem: problem, Uptime: time.Since(started).Round(time.Second).Seconds(),
			Connections: metrics.Count(m.Connections), Rooms: metrics.Count(m.Rooms),
			MoveDelay: moves.P99(), TickDelay: ticks.P99(), StoreDelay: commits.P99(), Unsaved: env.Backlog.Oldest().Seconds(),
		}
	}
}
