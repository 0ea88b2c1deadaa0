// Package peers installs, starts and drives the servers that Throwdown is measured against.
// Their sources are in cmd/bench/peers, outside this module.
package peers

import (
	"context"
	"net"
	"path/filepath"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/drive"
	"github.com/throwdown-games/throwdown/cmd/bench/internal/proc"
)

// All lists the peers. The patch rate makes no difference to snake or to an idle connection, and
// the default one cannot answer within the 50 ms that capacity allows.
var All = []drive.Contender{
	{
		Spec: colyseusSpec("colyseus"), Client: colyseus{},
		Workloads: []string{"tetris", "battle", "snake", "rpsls", "crowd", "idle"},
	},
	{
		Spec: colyseusSpec("colyseus-at-once", "--patch-rate", "0"), Client: colyseus{},
		Workloads: []string{"tetris", "battle", "rpsls", "crowd", "capacity"},
	},
	{Spec: colyseusSpec("colyseus-25ms", "--patch-rate", "25"), Client: colyseus{}, Workloads: []string{"capacity"}},
	{Spec: centrifugeSpec(), Client: centrifuge{}, Workloads: []string{"crowd", "idle"}},
}

func source(name string) string { return filepath.Join(proc.Root(), "cmd", "bench", "peers", name) }

func colyseusSpec(name string, flags ...string) proc.Spec {
	return proc.Spec{
		Name:    name,
		Install: installColyseus,
		Command: func(addr, _ string) []string {
			script := filepath.Join(source("colyseus"), "server.js")
			return append([]string{installed.node, script, "--port", port(addr)}, flags...)
		},
		Env: []string{"NODE_ENV=production"},
	}
}

func centrifugeSpec() proc.Spec {
	binary := func() string { return filepath.Join(proc.Cache(), "centrifuge") }
	return proc.Spec{
		Name: "centrifuge",
		Install: func(ctx context.Context) error {
			return proc.Run(ctx, source("centrifuge"), "go", "build", "-o", binary(), ".")
		},
		Command: func(addr, _ string) []string { return []string{binary(), "-port", port(addr)} },
	}
}

func port(addr string) string {
	_, port, _ := net.SplitHostPort(addr) // proc has made it
	return port
}
