package proc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// Profile begins a CPU profile, if there is a folder for it and an admin listener.
// The function that it returns waits for that, and adds a heap profile.
func (s *Server) Profile(ctx context.Context, dir, name string, window time.Duration) func() error {
	if dir == "" || s.AdminURL == "" {
		return func() error { return nil }
	}
	save := func(route, kind string) error {
		return download(ctx, s.AdminURL+"/debug/pprof/"+route, filepath.Join(dir, name+"-"+kind+".pprof"))
	}
	cpu := make(chan error, 1)
	go func() { cpu <- save(fmt.Sprint("profile?seconds=", max(1, int(window.Seconds()))), "cpu") }()
	return func() error { return errors.Join(<-cpu, save("heap?gc=1", "heap")) }
}

func download(ctx context.Context, url, path string) error {
	data, err := Get(ctx, url)
	if err != nil {
		return err
	}
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, data, 0o600))
}
