// Package child runs long-lived programs in the background, each with a log file.
package child

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// stopTime is how long a process may take to end by itself.
const stopTime = 6 * time.Second

// Process is a program that was started. Ctrl-C does not reach it, so that its
// parent can stop several in order. On Linux it dies with its parent.
type Process struct {
	cmd  *exec.Cmd
	log  string
	done chan struct{}
	err  error
}

// Start starts cmd, and appends what it prints to the file log.
func Start(cmd *exec.Cmd, log string) (*Process, error) {
	output, err := os.OpenFile(log, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600) //nolint:gosec // the caller's own file
	if err != nil {
		return nil, err
	}
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = output, output, detached()
	if err := errors.Join(cmd.Start(), output.Close()); err != nil {
		return nil, err
	}
	p := &Process{cmd: cmd, log: log, done: make(chan struct{})}
	go func() {
		p.err = cmd.Wait()
		close(p.done)
	}()
	return p, nil
}

// Pid returns the process's id.
func (p *Process) Pid() int { return p.cmd.Process.Pid }

// Log returns the name of the process's log file.
func (p *Process) Log() string { return p.log }

// Done is closed once the process has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Err waits for the process to end, and returns nil if it did so with status 0.
func (p *Process) Err() error {
	<-p.done
	return p.err
}

// Kill ends the process as kill -9 does, and waits for that.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill()
	<-p.done
}

// Stop asks the process to end, and kills it if it does not or cannot be asked, as on Windows.
func (p *Process) Stop() {
	if err := p.cmd.Process.Signal(syscall.SIGTERM); err == nil {
		select {
		case <-p.done:
		case <-time.After(stopTime):
		}
	}
	p.Kill()
}

// Await waits until url answers 200. If the process or ctx ends first, the error quotes the log.
func (p *Process) Await(ctx context.Context, url string) error {
	return p.await(ctx, url, answers)
}

// AwaitListening is Await for a TCP address that takes connections.
func (p *Process) AwaitListening(ctx context.Context, addr string) error {
	return p.await(ctx, addr, listens)
}

func (p *Process) await(ctx context.Context, address string, ready func(context.Context, string) bool) error {
	for !ready(ctx, address) {
		select {
		case <-p.done:
			return fmt.Errorf("it ended with %s; %s", p.cmd.ProcessState, p.lastWords())
		case <-ctx.Done():
			return fmt.Errorf("%s is not ready: %w; %s", address, ctx.Err(), p.lastWords())
		case <-time.After(25 * time.Millisecond):
		}
	}
	return nil
}

func listens(ctx context.Context, addr string) bool {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", addr)
	return err == nil && conn.Close() == nil
}

func answers(ctx context.Context, url string) bool {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return false
	}
	request.Close = true
	response, err := (&http.Client{Timeout: 2 * time.Second}).Do(request)
	if err != nil {
		return false
	}
	_ = response.Body.Close()
	return response.StatusCode == http.StatusOK
}

func (p *Process) lastWords() string {
	text, _ := os.ReadFile(p.log)
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	return p.log + " ends:\n" + strings.Join(lines[max(0, len(lines)-5):], "\n")
}
