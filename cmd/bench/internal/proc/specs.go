package proc

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
)

// Root is the top of the checkout in which the benchmark runs.
var Root = sync.OnceValue(func() string {
	gomod, _ := exec.Command("go", "env", "GOMOD").Output() // without it, the first build says what is wrong
	return filepath.Dir(strings.TrimSpace(string(gomod)))
})

// Cache is the folder for built servers and their data.
func Cache() string { return filepath.Join(Root(), ".cache", "bench") }

var installs sync.Map

// Install runs a spec's Install, unless this process already has.
func Install(ctx context.Context, spec Spec) error {
	if spec.Install == nil {
		return nil
	}
	once, _ := installs.LoadOrStore(spec.Name, sync.OnceValue(func() error { return spec.Install(ctx) }))
	if err := once.(func() error)(); err != nil {
		return fmt.Errorf("install %s: %w", spec.Name, err)
	}
	return nil
}

// Run runs a command in dir, and puts its output in the error if it fails.
func Run(ctx context.Context, dir, program string, args ...string) error {
	cmd := exec.CommandContext(ctx, program, args...) //nolint:gosec // the benchmark's own commands
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, output)
	}
	return nil
}

// Throwdown is this checkout's server with its store on, an admin listener, and otherwise default flags but for those given.
func Throwdown(flags ...string) Spec {
	spec := goProgram("throwdown", "cmd/throwdown", func(addr, dir string) []string {
		return append(serveArgs(addr, dir), flags...)
	})
	spec.adminFlag = "--admin-addr"
	return spec
}

func serveArgs(addr, dir string) []string {
	return []string{"serve", "--addr", addr, "--data", filepath.Join(dir, "data")}
}

// Floor is the least that a server on coder/websocket can do.
func Floor() Spec {
	return goProgram("floor", "cmd/bench/peers/floor", func(addr, _ string) []string { return []string{addr} })
}

// Echo is a plain server on coder/websocket.
func Echo() Spec {
	return goProgram("echo", "cmd/bench/peers/floor/echo", func(addr, _ string) []string { return []string{addr} })
}

// Snake is the server in docs/snake, with its store on and the collector set as Throwdown sets it.
// It samples nothing for its mutex and block profiles.
func Snake() Spec {
	spec := goProgram("snake", "docs/snake", func(addr, dir string) []string { return serveArgs(addr, dir)[1:] })
	spec.adminFlag, spec.Env = "--admin", []string{"GOGC=" + cmp.Or(os.Getenv("GOGC"), "70")}
	return spec
}

func goProgram(name, source string, args func(addr, dir string) []string) Spec {
	binary := func() string { return filepath.Join(Cache(), name) }
	return Spec{
		Name: name,
		Install: func(ctx context.Context) error {
			return Run(ctx, filepath.Join(Root(), source), "go", "build", "-o", binary(), ".")
		},
		Command: func(addr, dir string) []string { return append([]string{binary()}, args(addr, dir)...) },
	}
}
