package peers

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/proc"
)

const (
	oldestNode = 22 // that Colyseus supports
	condaNode  = "nodejs=24"
)

var installed struct {
	once sync.Once
	node string
	err  error
}

// installColyseus runs once for all its settings, since npm ci would empty the folder under a running server.
func installColyseus(ctx context.Context) error {
	installed.once.Do(func() {
		installed.node, installed.err = findNode(ctx, filepath.Join(proc.Cache(), "node"))
		if installed.err == nil {
			installed.err = installPackages(ctx, installed.node, source("colyseus"))
		}
	})
	return installed.err
}

// findNode returns the node on PATH if that is new enough, and otherwise one that it keeps in the given folder.
func findNode(ctx context.Context, folder string) (string, error) {
	kept := filepath.Join(folder, "bin", "node")
	for _, name := range []string{"node", kept} {
		if path, err := exec.LookPath(name); err == nil && majorVersion(ctx, path) >= oldestNode {
			return path, nil
		}
	}
	if _, err := exec.LookPath("micromamba"); err != nil {
		return "", fmt.Errorf("it needs Node.js %d or later on PATH, or micromamba to install that from conda-forge", oldestNode)
	}
	return kept, proc.Run(ctx, ".", "micromamba", "create", "--yes", "--prefix", folder, "--override-channels", "--channel", "conda-forge", condaNode)
}

// majorVersion is 0 for a program that does not give one.
func majorVersion(ctx context.Context, node string) (major int) {
	version, _ := exec.CommandContext(ctx, node, "--version").Output()
	_, _ = fmt.Sscanf(string(version), "v%d.", &major)
	return major
}

// installPackages runs the npm that is beside node, unless it has done so since the lock file changed.
func installPackages(ctx context.Context, node, dir string) error {
	lock, err := os.Stat(filepath.Join(dir, "package-lock.json"))
	if err != nil {
		return err
	}
	if done, err := os.Stat(filepath.Join(dir, "node_modules", ".package-lock.json")); err == nil && done.ModTime().After(lock.ModTime()) {
		return nil
	}
	return proc.Run(ctx, dir, "env", "PATH="+filepath.Dir(node)+string(os.PathListSeparator)+os.Getenv("PATH"), "npm", "ci")
}
