// Package proc runs a server on a core of its own, and reads what it costs.
package proc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/throwdown-games/throwdown/cmd/internal/child"
)

const startTime = 30 * time.Second

// Spec says how to install and start a server.
type Spec struct {
	Name string
	// Install may be nil. It runs once for each Name.
	Install func(ctx context.Context) error
	// Command is the program and its arguments, for a loopback address and an empty folder.
	Command func(addr, dir string) []string
	// Env is added to the environment.
	Env []string

	adminFlag string // that takes the address of an admin listener
}

// Server is a running server.
type Server struct {
	// URL is its root, as in http://127.0.0.1:8080. Only Throwdown has an AdminURL.
	URL, AdminURL string
	// Dir is its scratch folder, which Stop removes.
	Dir string

	spec    Spec
	addr    string
	args    []string
	process *child.Process
}

// Start installs a server, starts it on the servers' core and waits until it listens.
func Start(ctx context.Context, spec Spec) (*Server, error) {
	if err := errors.Join(Supported(), Install(ctx, spec)); err != nil {
		return nil, err
	}
	addr, addrErr := child.FreeAddr()
	adminAddr, adminErr := child.FreeAddr()
	if err := errors.Join(addrErr, adminErr); err != nil {
		return nil, err
	}
	dir, err := Scratch("run-")
	if err != nil {
		return nil, err
	}
	s := &Server{URL: "http://" + addr, Dir: dir, spec: spec, addr: addr, args: spec.Command(addr, dir)}
	if spec.adminFlag != "" {
		s.args = append(s.args, spec.adminFlag, adminAddr)
		s.AdminURL = "http://" + adminAddr
	}
	if err := s.launch(ctx); err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

// Scratch makes an empty folder for a store, which the caller removes. It is not in the
// system's temporary folder: that is often in memory, where a store's commits cost nothing.
func Scratch(prefix string) (string, error) {
	if err := os.MkdirAll(Cache(), 0o750); err != nil {
		return "", err
	}
	return os.MkdirTemp(Cache(), prefix)
}

// Restart ends the server with SIGTERM, and starts it again on the same port and folder.
func (s *Server) Restart(ctx context.Context) error {
	s.process.Stop()
	if s.process.Err() != nil {
		return fmt.Errorf("%s did not stop cleanly: %w", s.spec.Name, s.process.Err())
	}
	return s.launch(ctx)
}

// Stop kills the server and removes its folder.
func (s *Server) Stop() {
	if s.process != nil {
		s.process.Kill()
	}
	_ = os.RemoveAll(s.Dir)
}

func (s *Server) launch(ctx context.Context) error {
	cmd := exec.Command("taskset", append([]string{"-c", serverCores()}, s.args...)...) //nolint:gosec // the benchmark's own commands
	cmd.Env = append(os.Environ(), s.spec.Env...)
	process, err := child.Start(cmd, filepath.Join(s.Dir, "output.log"))
	if err == nil {
		ctx, cancel := context.WithTimeout(ctx, startTime)
		defer cancel()
		s.process, err = process, process.AwaitListening(ctx, s.addr)
	}
	if err != nil {
		return fmt.Errorf("start %s: %w", s.spec.Name, err)
	}
	return nil
}
