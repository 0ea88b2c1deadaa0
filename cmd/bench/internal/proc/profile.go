package proc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// Profile takes profiles of the next window, if there is a folder for them and an admin listener: of CPU and allocations
// first, and in its last third of mutexes and blocking, whose sampling would show in the others.
// A heap profile comes between the two. The function that it returns waits for them all.
func (s *Server) Profile(ctx context.Context, dir, name string, window time.Duration) func() error {
	if dir == "" || s.AdminURL == "" {
		return func() error { return nil }
	}
	save := func(kind, route string) <-chan error {
		saved := make(chan error, 1)
		go func() {
			saved <- download(ctx, s.AdminURL+"/debug/pprof/"+route, filepath.Join(dir, name+"-"+kind+".pprof"))
		}()
		return saved
	}
	// The runtime counts allocations only up to its last collection.
	collect := func() error { return <-save("heap", "heap?gc=1") }
	over := func(route string, seconds int) string { return fmt.Sprint(route, "?seconds=", max(1, seconds)) }
	third := int(window.Seconds()) / 3
	first := int(window.Seconds()) - third
	err := collect()
	done := make(chan error, 1)
	go func() {
		allocs := save("allocs", over("allocs", first+1))
		err = errors.Join(err, <-save("cpu", over("profile", first)), collect())
		mutex, block := save("mutex", over("mutex", third)), save("block", over("block", third))
		done <- errors.Join(err, <-allocs, <-mutex, <-block)
	}()
	return func() error { return <-done }
}

func download(ctx context.Context, url, path string) error {
	data, err := Get(ctx, url)
	if err != nil {
		return err
	}
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, data, 0o600))
}
