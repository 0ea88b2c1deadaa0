// Package peers installs, starts and drives the servers that Throwdown is measured against.
// Their sources are in cmd/bench/peers, outside this module.
package peers

import (
	"context"
	"net"
	"path/filepath"
	"sync"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/drive"
	"github.com/throwdown-games/throwdown/cmd/bench/internal/proc"
)

// Peer is a server, its driver, and the workloads that it takes part in.
type Peer struct {
	proc.Spec
	Driver             drive.Driver
	Games, Crowd, Idle bool
}

// All lists the peers. An idle connection gets no patches, so one Colyseus stands for both there.
var All = []Peer{
	{Spec: colyseusSpec("colyseus"), Driver: colyseus{}, Games: true, Crowd: true, Idle: true},
	{Spec: colyseusSpec("colyseus-at-once", "--at-once"), Driver: colyseus{}, Games: true, Crowd: true},
	{Spec: centrifugeSpec(), Driver: centrifuge{}, Crowd: true, Idle: true},
}

func source(name string) string { return filepath.Join(proc.Root(), "cmd", "bench", "peers", name) }

func colyseusSpec(name string, flags ...string) proc.Spec {
	return proc.Spec{
		Name:    name,
		Install: installColyseus,
		Command: func(addr, _ string) []string {
			script := filepath.Join(source("colyseus"), "server.js")
			return append([]string{"node", script, "--port", port(addr)}, flags...)
		},
		Env: []string{"NODE_ENV=production"},
	}
}

var colyseusPackages struct {
	once sync.Once
	err  error
}

// installColyseus runs once for both variants, since npm ci would empty the folder under a running server.
func installColyseus(ctx context.Context) error {
	colyseusPackages.once.Do(func() { colyseusPackages.err = proc.Run(ctx, source("colyseus"), "npm", "ci") })
	return colyseusPackages.err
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
