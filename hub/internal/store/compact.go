package store

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"go.etcd.io/bbolt"

	"github.com/throwdown-games/throwdown/hub/internal/metrics"
)

// copyAtOnce is how many bytes of items a copy holds in memory.
const copyAtOnce = 16 << 20

// Compact writes the store in dir again, with no free pages, no log and a new index. The new file takes the old one's place only when it is whole.
func Compact(ctx context.Context, dir string) error {
	path := filepath.Join(dir, FileName)
	old, err := os.Stat(path)
	if err != nil {
		return fmt.Errorf("there is no store to compact: %w", err)
	}
	b, err := OpenBolt(dir, metrics.New())
	if err != nil {
		return err
	}
	defer func() { _ = b.Close() }()
	file, err := os.CreateTemp(dir, copyPattern)
	if err != nil {
		return err
	}
	defer Temp{file}.Discard()
	err = b.copyTo(ctx, file)
	if err != nil {
		return fmt.Errorf("cannot compact the store %s, and kept it: %w", path, err)
	}
	return b.replaceWith(file, old)
}

func (b *Bolt) copyTo(ctx context.Context, file *os.File) error {
	db, err := bbolt.Open(file.Name(), 0o600, &bbolt.Options{NoSync: true, NoGrowSync: true})
	if err != nil {
		return err
	}
	var size int64
	err = b.view(func(from *tables) (err error) {
		for next := []byte{}; next != nil && err == nil; {
			err = db.Update(func(tx *bbolt.Tx) (err error) {
				next, err = b.copySome(from, tx, next)
				return cmp.Or(err, ctx.Err())
			})
		}
		return err
	})
	if err == nil {
		err = db.Update(upgrade)
	}
	if err == nil {
		err = db.View(func(tx *bbolt.Tx) error {
			size = tx.Size()
			return nil
		})
	}
	if err := errors.Join(err, db.Close()); err != nil {
		return err
	}
	return errors.Join(file.Truncate(size), file.Sync())
}

// copySome copies items from a key on, and returns the key to go on from, or nil. One with a wrong checksum is copied as it is.
func (b *Bolt) copySome(from *tables, to *bbolt.Tx, first []byte) (next []byte, err error) {
	items, err := to.CreateBucketIfNotExists(itemsBucket)
	if err != nil {
		return nil, err
	}
	items.FillPercent = 0.9
	copied := 0
	damage := from.items.walk(first, func(key, stored []byte) bool {
		if copied >= copyAtOnce {
			next = bytes.Clone(key)
			return false
		}
		if newest := b.tails.get(string(key)); newest.rev > peek(stored).rev {
			stored, err = from.folded(string(key), newest)
		}
		if err != nil {
			err = fmt.Errorf("%q: %w", key, err)
			return false
		}
		copied += len(key) + len(stored)
		err = shelf{items}.put(key, stored)
		return err == nil
	})
	return next, cmp.Or(err, damage, items.SetSequence(from.meta.Sequence()))
}
