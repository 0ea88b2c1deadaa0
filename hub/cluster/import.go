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
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

const copiesAtOnce = 64

var errOtherKey = errors.New("the cluster already has a cookie key of its own, and with it other players; " +
	"import before its first node starts, or give the new cluster another name")

var errChanged = errors.New("the cluster has another value, from an earlier copy of this store; give the new cluster another name")

// unfinished marks, in the scratch bucket, an import that has begun and not ended.
var unfinished = store.Kind[struct{}]{Name: "import", Version: 1}

var unfinishedID = ids.Derive("import")

// Import copies the embedded store or the backup in dataDir, cookie key included, into a cluster that no node has yet
// started on, and returns how many items it copied. The store's server must have stopped. Import leaves the store
// as it is, and overwrites nothing in the cluster, so it can be run again after a failure. Once it has
// finished and a node has run, it copies nothing more.
func Import(ctx context.Context, dataDir string, config Config) (copied int, err error) {
	if _, err := os.Stat(filepath.Join(dataDir, store.FileName)); err != nil {
		return 0, fmt.Errorf("there is no store to copy: %w", err)
	}
	source, err := store.ReadBolt(filepath.Join(dataDir, store.FileName))
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, source.Close()) }()
	b, err := config.open(ctx)
	if err != nil {
		return 0, err
	}
	defer b.conn.Close()

	c := &copier{from: source, to: b}
	if err := c.run(ctx); err != nil {
		return int(c.copied.Load()), explain("cannot copy the store", err)
	}
	return int(c.copied.Load()), nil
}

type copier struct {
	from   *store.Bolt
	to     *connection
	played bool // a node has run, so the cluster's values are the newer
	copied atomic.Int64
}

func (c *copier) run(ctx context.Context) (err error) {
	c.played, err = c.to.leases.Used(ctx)
	if err != nil {
		return err
	}
	if done, err := c.done(ctx); done || err != nil {
		return err
	}
	if err := c.to.upgrade(ctx); err != nil {
		return err
	}
	_, mark, err := unfinished.Update(ctx, c.to.presence, unfinishedID, func(*struct{}) error { return nil })
	if err != nil {
		return err
	}
	// The cookie key goes first, since it is what shows that the cluster is this store's. A node may just have made another.
	if err := c.copy(ctx, identity.Key()); err != nil {
		return err
	}
	if _, err := c.hasOurKey(ctx); err != nil {
		return err
	}
	damaged, err := c.copyAll(ctx)
	if err == nil {
		err = unfinished.Delete(ctx, c.to.presence, unfinishedID, mark)
	}
	if err != nil {
		return err
	}
	if len(damaged) > 0 {
		err = fmt.Errorf("all was copied but %d damaged items: %w", len(damaged), errors.Join(damaged[:min(len(damaged), 10)]...))
	}
	if c.from.LogDamage != nil {
		err = errors.Join(err, fmt.Errorf("the log of recent moves is damaged, so some games may have been copied without their last: %w", c.from.LogDamage))
	}
	return err
}

// done reports whether nodes have run on a finished copy. What that lacks has then been deleted, and must not come back.
func (c *copier) done(ctx context.Context) (bool, error) {
	if ours, err := c.hasOurKey(ctx); !ours || !c.played {
		return false, err
	}
	if _, _, err := unfinished.Get(ctx, c.to.presence, unfinishedID); !errors.Is(err, store.ErrNotFound) {
		return false, err
	}
	return true, nil
}

// hasOurKey returns an error if the cluster has another cookie key, and none if it has none.
func (c *copier) hasOurKey(ctx context.Context) (bool, error) {
	ours, _, err := c.from.Get(ctx, identity.Key())
	if err != nil {
		return false, fmt.Errorf("%s: %w", identity.Key(), err)
	}
	switch theirs, _, err := c.to.store.Get(ctx, identity.Key()); {
	case errors.Is(err, store.ErrNotFound):
		return false, nil
	case err == nil && !bytes.Equal(ours, theirs):
		return false, errOtherKey
	default:
		return err == nil, err
	}
}

// copyAll goes on past damaged items, and returns what is wrong with each.
func (c *copier) copyAll(ctx context.Context) (damaged []error, _ error) {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var (
		copying sync.WaitGroup
		mu      sync.Mutex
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
	return damaged, cmp.Or(context.Cause(ctx), err)
}

func (c *copier) copy(ctx context.Context, key string) error {
	value, _, err := c.from.Get(ctx, key)
	if err == nil {
		_, err = c.to.store.Put(ctx, key, value, 0)
	}
	if err == nil {
		c.copied.Add(1)
	} else if errors.Is(err, store.ErrConflict) {
		err = c.compare(ctx, key, value)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	return nil
}

// compare refuses to mix two states of a store.
func (c *copier) compare(ctx context.Context, key string, ours []byte) error {
	if c.played || key == identity.Key() {
		return nil
	}
	theirs, _, err := c.to.store.Get(ctx, key)
	if err == nil && !bytes.Equal(ours, theirs) {
		return errChanged
	}
	return err
}
