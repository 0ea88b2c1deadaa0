// Package localnats runs real NATS servers with JetStream, as processes that listen only on loopback.
package localnats

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/throwdown-games/throwdown/cmd/internal/child"
)

// readyTime covers a few leader elections on a busy machine.
const readyTime = time.Minute

// Binary returns the path of nats-server. Go builds it on first use, from the
// version in go.mod, so the working directory must be inside this module.
var Binary = sync.OnceValues(func() (string, error) {
	var complaint strings.Builder
	cmd := exec.Command("go", "tool", "-n", "nats-server")
	cmd.Stderr = &complaint
	path, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("building nats-server, which needs Go and a clone of Throwdown: %w\n%s", err, &complaint)
	}
	return strings.TrimSpace(string(path)), nil
})

// Cluster is one NATS server, or several that are joined. It is not safe for concurrent use.
type Cluster struct {
	Servers []*Server
}

// Server is one NATS server. Its addresses outlast a restart, but its Process does not.
type Server struct {
	*child.Process
	Name       string
	URL        string // for clients, as nats://HOST:PORT
	MonitorURL string // of /varz, /jsz and /healthz, as http://HOST:PORT

	configFile string
}

// Start starts count servers, usually 1 or 3, and waits until JetStream is ready. They keep their
// data and logs in dir, and take up what is there. The text extra ends each one's config file.
func Start(ctx context.Context, dir string, count int, extra string) (*Cluster, error) {
	c, err := Prepare(dir, count, extra)
	if err != nil {
		return nil, err
	}
	for _, s := range c.Servers {
		err = errors.Join(err, s.start())
	}
	if err == nil {
		err = c.AwaitHealthy(ctx)
	}
	if err != nil {
		c.Stop()
		return nil, err
	}
	return c, nil
}

// Prepare is Start without the starting: the addresses are known, and Restart starts a server.
func Prepare(dir string, count int, extra string) (*Cluster, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	addrs := make([]string, 3*count)
	for i := range addrs {
		addrs[i], err = child.FreeAddr()
		if err != nil {
			return nil, err
		}
	}
	clients, monitors, routes := addrs[:count], addrs[count:2*count], addrs[2*count:]
	c := &Cluster{}
	for i := range count {
		name := fmt.Sprint("nats-", i+1)
		home := filepath.Join(dir, name)
		s := &Server{Name: name, URL: "nats://" + clients[i], MonitorURL: "http://" + monitors[i], configFile: filepath.Join(home, "nats.conf")}
		config := fmt.Sprintf("server_name: %q\nlisten: %q\nhttp: %q\njetstream { store_dir: %q, sync_interval: always }\n",
			name, clients[i], monitors[i], filepath.ToSlash(home))
		if count > 1 {
			config += fmt.Sprintf("cluster { name: local, listen: %q, routes: [\"nats://%s\"] }\n", routes[i], strings.Join(routes, `", "nats://`))
		}
		if err := errors.Join(os.MkdirAll(home, 0o700), os.WriteFile(s.configFile, []byte(config+extra+"\n"), 0o600)); err != nil {
			return nil, err
		}
		c.Servers = append(c.Servers, s)
	}
	return c, nil
}

func (s *Server) start() error {
	binary, err := Binary()
	if err != nil {
		return err
	}
	cmd := exec.Command(binary, "--config", s.configFile) //nolint:gosec // built and written here
	s.Process, err = child.Start(cmd, filepath.Join(filepath.Dir(s.configFile), "nats.log"))
	return err
}

func (s *Server) await(ctx context.Context, path string) error {
	ctx, cancel := context.WithTimeout(ctx, readyTime)
	defer cancel()
	if err := s.Await(ctx, s.MonitorURL+path); err != nil {
		return fmt.Errorf("starting %s: %w", s.Name, err)
	}
	return nil
}

// URL returns the servers' client URLs with commas between, as --nats takes them.
func (c *Cluster) URL() string {
	var urls []string
	for _, s := range c.Servers {
		urls = append(urls, s.URL)
	}
	return strings.Join(urls, ",")
}

// AwaitHealthy waits until every server knows the leader and has caught up. All must have been started.
func (c *Cluster) AwaitHealthy(ctx context.Context) error {
	for _, s := range c.Servers {
		if err := s.await(ctx, "/healthz"); err != nil {
			return err
		}
	}
	return nil
}

// Kill ends server i, counted from 0, as kill -9 does.
func (c *Cluster) Kill(i int) {
	if s := c.Servers[i]; s.Process != nil {
		s.Kill()
	}
}

// Restart starts server i on its addresses and data, after killing it if it
// runs. It waits until the server takes clients, but not for a leader.
func (c *Cluster) Restart(ctx context.Context, i int) error {
	c.Kill(i)
	if err := c.Servers[i].start(); err != nil {
		return err
	}
	return c.Servers[i].await(ctx, "/healthz?js-server-only=true")
}

// Stop ends every server and waits for that.
func (c *Cluster) Stop() {
	var stopping sync.WaitGroup
	for _, s := range c.Servers {
		if s.Process != nil {
			stopping.Go(s.Stop)
		}
	}
	stopping.Wait()
}
