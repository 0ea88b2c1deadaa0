package main

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"github.com/throwdown-games/throwdown/cmd/internal/child"
)

// node is a running `throwdown serve`.
type node struct {
	*child.Process
	name, url string
}

func nodeAddrs(firstPort int) (addrs []string, err error) {
	addrs = make([]string, size)
	for i := 0; i < size && err == nil; i++ {
		if firstPort == 0 {
			addrs[i], err = child.FreeAddr()
		} else {
			addrs[i] = fmt.Sprint("127.0.0.1:", firstPort+i)
			err = child.CheckFree(addrs[i])
		}
	}
	return addrs, err
}

func buildThrowdown(ctx context.Context, dir string) (string, error) {
	binary, err := filepath.Abs(filepath.Join(dir, "throwdown"+programSuffix))
	if err != nil {
		return "", err
	}
	build := exec.CommandContext(ctx, "go", "build", "-o", binary, "github.com/throwdown-games/throwdown/cmd/throwdown") //nolint:gosec // into the user's own folder
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building throwdown, which needs Go and a clone: %w\n%s", err, output)
	}
	return binary, nil
}

// startNodes waits until a node at each address is ready. Also with an error, it returns those that it started.
func startNodes(ctx context.Context, dir, binary string, addrs, flags []string) ([]node, error) {
	var nodes []node
	for i, addr := range addrs {
		name := fmt.Sprint("node-", i+1)
		cmd := exec.Command(binary, append([]string{"serve", "--addr", addr}, flags...)...) //nolint:gosec // the user's own flags
		process, err := child.Start(cmd, filepath.Join(dir, name+".log"))
		if err != nil {
			return nodes, err
		}
		nodes = append(nodes, node{process, name, "http://" + addr})
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for _, n := range nodes {
		if err := n.Await(ctx, n.url+"/readyz"); err != nil {
			return nodes, fmt.Errorf("starting %s: %w", n.name, err)
		}
	}
	return nodes, nil
}

func stopNodes(nodes []node) {
	var stopping sync.WaitGroup
	for _, n := range nodes {
		stopping.Go(n.Stop)
	}
	stopping.Wait()
}
