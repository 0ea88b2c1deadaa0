package cluster

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/throwdown-games/throwdown/hub/internal/identity"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

const copiesAtOnce = 64

var errOtherKey = errors.New("the cluster already has a cookie key of its own, and with it other players; " +
	"import before its first node starts, or give the new cluster another name")

// Import copies the embedded store in dataDir, cookie key included, into a cluster that no node has yet
// started on, and returns how many items it copied. The store's server must have stopped. Import leaves the store
// as it is, and overwrites nothing in the cluster, so it can be run again after a failure.
func Import(ctx context.Context, dataDir string, config Config) (copied int, err error) {
	if _, err := os.Stat(filepath.Join(dataDir, store.FileName)); err != nil {
		return 0, fmt.Errorf("there is no store to copy: %w", err)
	}
	source, err := store.ReadBolt(filepath.Join(dataDir, store.FileName))
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, source.Close()) }()
	b, err := config.dial(ctx)
	if err != nil {
		return 0, err
	}
	defer b.conn.Close()

	c := &copier{from: source, to: b.store}
	err = c.copyCookieKey(ctx)
	if err == nil {
		err = c.copyAll(ctx)
	}
	if err != nil {
		err = explain("cannot copy the store", err)
	}
	return int(c.copied.Load()), err
}

type copier struct {
	from, to store.Store
	copied   atomic.Int64
}

// copyCookieKey goes first, since it is what shows that the cluster is this store's.
func (c *copier) copyCookieKey(ctx context.Context) error {
	if err := c.copy(ctx, identity.Key()); err != nil {
		return err
	}
	ours, _, oursErr := c.from.Get(ctx, identity.Key())
	theirs, _, theirsErr := c.to.Get(ctx, identity.Key())
	if err := errors.Join(oursErr, theirsErr); err != nil || bytes.Equal(ours, theirs) {
		return err
	}
	return errOtherKey
}

// copyAll goes on past damaged items, and names them at the end.
func (c *copier) copyAll(ctx context.Context) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var (
		copying sync.WaitGroup
		mu      sync.Mutex
		damaged []error
	)
	slots := make(chan struct{}, copiesAtOnce)
	err := c.from.Keys(ctx, "", func(key string) error {
		slots <- struct{}{}
		copying.Go(func() {
			defer func() { <-slots }()
			if err := c.copy(ctx, key); errors.Is(err, store.ErrDamaged) {
				mu.Lock()
				defer mu.Unlock()
				damaged = append(damaged, err)
			} else if err != nil {
				fail(err)
			}
		})
		return nil
	})
	copying.Wait()
	if err := cmp.Or(context.Cause(ctx), err); err != nil {
		return err
	}
	if len(damaged) > 0 {
		return fmt.Errorf("all was copied but %d damaged items: %w", len(damaged), errors.Join(damaged[:min(len(damaged), 10)]...))
	}
	return nil
}

func (c *copier) copy(ctx context.Context, key string) error {
	value, _, err := c.from.Get(ctx, key)
	if err == nil {
		_, err = c.to.Put(ctx, key, value, 0)
	}
	switch {
	case err == nil:
		c.copied.Add(1)
	case !errors.Is(err, store.ErrConflict):
		return fmt.Errorf("%s: %w", key, err)
	}
	return nil
}
