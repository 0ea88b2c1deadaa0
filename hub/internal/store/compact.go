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
	err = b.view(func(from *tables) error {
		next := []byte{}
		return fill(ctx, db, func(items *bbolt.Bucket) (more bool, err error) {
			next, err = b.copySome(from, items, next)
			return next != nil, err
		})
	})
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
func (b *Bolt) copySome(from *tables, items *bbolt.Bucket, first []byte) (next []byte, err error) {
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
