// Package proc runs a server on a core of its own, and reads what it costs.
package proc

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"
)

const (
	startTime = 30 * time.Second
	stopTime  = 10 * time.Second
)

// Spec says how to install and start a server.
type Spec struct {
	Name string
	// Install may be nil. It runs once for each Name.
	Install func(ctx context.Context) error
	// Command is the program and its arguments, for a loopback port and an empty folder.
	Command func(port int, dir string) []string
	// Env is added to the environment.
	Env []string

	admin bool
}

// Server is a running server.
type Server struct {
	// URL is its root, as in http://127.0.0.1:8080. Only Throwdown has an AdminURL.
	URL, AdminURL string
	// Dir is its scratch folder, which Stop removes.
	Dir string

	spec   Spec
	addr   string
	args   []string
	cmd    *exec.Cmd
	exited chan struct{}
}

// Start installs a server, starts it on the servers' core and waits until it listens.
func Start(ctx context.Context, spec Spec) (*Server, error) {
	if err := errors.Join(Supported(), Install(ctx, spec)); err != nil {
		return nil, err
	}
	ports, err := freePorts(ctx, 2)
	if err != nil {
		return nil, err
	}
	// Not the system's temporary folder: that is often in memory, where a store's commits cost nothing.
	if err := os.MkdirAll(Cache(), 0o750); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(Cache(), "run-")
	if err != nil {
		return nil, err
	}
	s := &Server{Dir: dir, spec: spec, addr: loopback(ports[0]), args: spec.Command(ports[0], dir)}
	s.URL = "http://" + s.addr
	if spec.admin {
		s.args = append(s.args, "--admin-addr", loopback(ports[1]))
		s.AdminURL = "http://" + loopback(ports[1])
	}
	if err := s.launch(ctx); err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

// Restart ends the server with SIGTERM, and starts it again on the same port and folder.
func (s *Server) Restart(ctx context.Context) error {
	if s.end(syscall.SIGTERM); !s.cmd.ProcessState.Success() {
		return fmt.Errorf("%s did not stop cleanly: %s", s.spec.Name, s.cmd.ProcessState)
	}
	return s.launch(ctx)
}

// Stop kills the server and removes its folder.
func (s *Server) Stop() {
	s.end(syscall.SIGKILL)
	_ = os.RemoveAll(s.Dir)
}

func (s *Server) launch(ctx context.Context) error {
	log, err := os.Create(filepath.Join(s.Dir, "output.log"))
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()
	_, core := cores()
	cmd := exec.Command("taskset", append([]string{"-c", core}, s.args...)...) //nolint:gosec // the benchmark's own commands
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), s.spec.Env...), log, log
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("start %s: %w", s.spec.Name, err)
	}
	exited := make(chan struct{})
	s.cmd, s.exited = cmd, exited
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
	if err := s.awaitListening(ctx); err != nil {
		output, _ := os.ReadFile(log.Name())
		return fmt.Errorf("start %s: %w\n%s", s.spec.Name, err, output)
	}
	return nil
}

func (s *Server) awaitListening(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTime)
	defer cancel()
	for {
		if conn, err := new(net.Dialer).DialContext(ctx, "tcp", s.addr); err == nil {
			return conn.Close()
		}
		select {
		case <-s.exited:
			return errors.New("it exited")
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(10 * time.Millisecond):
		}
	}
}

func (s *Server) end(signal os.Signal) {
	if s.cmd == nil {
		return
	}
	_ = s.cmd.Process.Signal(signal)
	select {
	case <-s.exited:
	case <-time.After(stopTime):
		_ = s.cmd.Process.Kill()
		<-s.exited
	}
}

func loopback(port int) string { return "127.0.0.1:" + strconv.Itoa(port) }

func freePorts(ctx context.Context, count int) ([]int, error) {
	var ports []int
	for range count {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", loopback(0))
		if err != nil {
			return nil, err
		}
		defer func() { _ = listener.Close() }() // held until all are chosen, so that they differ
		ports = append(ports, listener.Addr().(*net.TCPAddr).Port)
	}
	return ports, nil
}
