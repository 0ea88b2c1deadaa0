package rig

import (
	"context"
	"flag"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/hub"
	"github.com/throwdown-games/throwdown/hub/internal/hubtest"
)

var onNodes = flag.Bool("on-nodes", false, "run the one scenario that -run selects on a cluster, in this process")

// Scenario runs play twice: against one machine, and against three nodes with its players spread over them.
func Scenario(t *testing.T, play func(t *testing.T, s *Server), changes ...func(*hub.Config)) {
	t.Parallel()
	InBothModes(t, func(t *testing.T) { play(t, NewServer(t, changes...)) })
}

// A Reason is why a scenario cannot run on a cluster.
type Reason string

const (
	CountsPerNode Reason = "each node counts this cap or rate by itself"
	TakesLong     Reason = "it passes half an hour or more, and each second of a cluster takes work"
)

// OneMachineScenario is a scenario that does not run on a cluster.
func OneMachineScenario(t *testing.T, why Reason, play func(t *testing.T, s *Server), changes ...func(*hub.Config)) {
	t.Parallel()
	t.Log("not run on a cluster, because ", why)
	require.False(t, *onNodes)
	synctest.Test(t, func(t *testing.T) { play(t, NewServer(t, changes...)) })
}

// ClusterScenario is a scenario that needs several nodes.
func ClusterScenario(t *testing.T, play func(t *testing.T, c *Nodes), changes ...func(*hub.Config)) {
	t.Parallel()
	OnNodes(t, func(t *testing.T) { play(t, NewServer(t, changes...).Nodes) })
}

// OnNodes runs a test in which [NewServer] makes a cluster.
func OnNodes(t *testing.T, test func(*testing.T)) {
	if *onNodes {
		hubtest.BubbleForNATS(t, test)
	} else {
		rerunOnNodes(t, t.Name())
	}
}

func InBothModes(t *testing.T, test func(*testing.T)) {
	if *onNodes {
		hubtest.BubbleForNATS(t, test)
		return
	}
	name := t.Name()
	t.Run("one machine", func(t *testing.T) { synctest.Test(t, test) })
	t.Run("cluster", func(t *testing.T) { rerunOnNodes(t, name) })
}

// rerunOnNodes runs a test in a process of its own, as [hubtest.BubbleForNATS] needs.
func rerunOnNodes(t *testing.T, name string) {
	const limit = 5 * time.Minute // of real time, on a machine that runs everything else first
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^") + "$"
	args := []string{"-on-nodes", "-test.v", "-test.run=" + pattern, "-test.timeout=" + limit.String()}
	flag.Visit(func(f *flag.Flag) {
		if strings.HasPrefix(f.Name, "sim.") || f.Name == "patches" || f.Name == "test.gocoverdir" {
			args = append(args, "-"+f.Name+"="+f.Value.String())
		}
	})
	ctx, cancel := context.WithTimeout(t.Context(), limit+10*time.Second)
	defer cancel()
	child := exec.CommandContext(ctx, os.Args[0], args...) //nolint:gosec // this test binary
	// A short life is not worth collecting garbage often, nor the race detector's idle second at exit.
	child.Env = append(os.Environ(), "GOGC=400", "GORACE=atexit_sleep_ms=0 "+os.Getenv("GORACE"))
	output, err := child.CombinedOutput()
	if err != nil || !strings.Contains(string(output), "--- PASS: "+name+" (") {
		t.Fatalf("%v; to repeat: go test -run '%s' -on-nodes, in the test's folder\n%s", err, pattern, output)
	}
}
