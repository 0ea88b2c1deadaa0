// Command cluster runs three NATS servers and three Throwdown nodes on loopback, for trying a cluster out.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"text/tabwriter"

	"github.com/alecthomas/kong"

	"github.com/throwdown-games/throwdown/cmd/internal/child"
	"github.com/throwdown-games/throwdown/cmd/internal/localnats"
)

// size is the number of NATS servers, and of nodes.
const size = 3

type command struct {
	Dir   string   `default:".cache/cluster" help:"Folder of the data and logs, kept between runs."`
	Port  uint16   `default:"8081" help:"The first node's port; the others take the next two. 0 picks free ones."`
	Serve []string `arg:"" optional:"" help:"After --, further flags for each throwdown serve."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	signal.Ignore(syscall.SIGPIPE) // a reader that goes away must not leave the servers behind
	var c command
	parser := kong.Parse(&c, kong.Name("cluster"), kong.Description("Run three NATS servers and three Throwdown nodes on loopback."))
	if err := c.run(ctx); ctx.Err() == nil {
		parser.FatalIfErrorf(err)
	}
}

func (c *command) run(ctx context.Context) error {
	if err := os.MkdirAll(c.Dir, 0o700); err != nil {
		return err
	}
	held, err := lock(filepath.Join(c.Dir, "lock"))
	if err != nil {
		return fmt.Errorf("cannot lock %s: %w; stop the cluster that is using it, or give another --dir", c.Dir, err)
	}
	defer func() { _ = held.Close() }()
	addrs, err := nodeAddrs(int(c.Port))
	if err != nil {
		return fmt.Errorf("%w; give --port the first of three free ports, or 0 for any", err)
	}
	fmt.Println("Building and starting. The first build takes a minute or two.")
	binary, err := buildThrowdown(ctx, c.Dir)
	if err != nil {
		return err
	}
	nats, err := localnats.Start(ctx, c.Dir, size, "")
	if err != nil {
		return err
	}
	defer nats.Stop() // after the nodes, which save as they stop
	nodes, err := startNodes(ctx, c.Dir, binary, addrs, append([]string{"--nats", nats.URL()}, c.Serve...))
	defer stopNodes(nodes)
	if err != nil {
		return err
	}
	if err := errors.Join(c.describe(nodes, nats), ctx.Err()); err != nil {
		return err
	}
	for _, n := range nodes {
		go reportEnd(ctx, n.name, n.Process)
	}
	for _, s := range nats.Servers {
		go reportEnd(ctx, s.Name, s.Process)
	}
	<-ctx.Done()
	fmt.Println("Stopping.")
	return nil
}

func (c *command) describe(nodes []node, nats *localnats.Cluster) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "\nThe cluster is running. Play at any node:\n\n")
	for _, n := range nodes {
		fmt.Fprintf(table, "  %s\tpid %d\t%s\n", n.name, n.Pid(), n.url)
	}
	for _, s := range nats.Servers {
		fmt.Fprintf(table, "  %s\tpid %d\t%s\tmonitor %s\n", s.Name, s.Pid(), s.URL, s.MonitorURL)
	}
	fmt.Fprintf(table, "\nTry kill -9 on any of them. To add a node: throwdown serve --nats %s\n", nats.URL())
	fmt.Fprintf(table, "Data and logs are in %s. Ctrl-C stops everything.\n", c.Dir)
	return table.Flush()
}

func reportEnd(ctx context.Context, name string, p *child.Process) {
	<-p.Done()
	if ctx.Err() == nil {
		fmt.Printf("%s has ended, and the rest go on. Its log is %s\n", name, p.Log())
	}
}
