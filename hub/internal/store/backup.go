package store

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"go.etcd.io/bbolt"

	"github.com/throwdown-games/throwdown/hub/internal/store/boltfile"
)

// copyPattern names a backup that is being sent, or a store that is being compacted.
const copyPattern = "backup-*.tmp"

// copyAtOnce is how many bytes of items a copy holds in memory.
const copyAtOnce = 16 << 20

// Temp is a file that holds a copy of a store's data until it is discarded.
type Temp struct{ *os.File }

// NewTemp makes one in the system's temporary folder.
func NewTemp() (Temp, error) {
	file, err := os.CreateTemp("", "throwdown-"+copyPattern)
	if err == nil {
		_ = os.Remove(file.Name()) // where an open file can be, so that not even a crash leaves the cookie key about
	}
	return Temp{file}, err
}

// Discard removes the file.
func (t Temp) Discard() {
	_ = t.Close()
	_ = os.Remove(t.Name())
}

// Backup copies the store to a file beside it, while writes go on. Sending it
// straight from a transaction would let a slow download stall the file's growth, and with it every write.
func (b *Bolt) Backup() (Temp, error) {
	file, err := os.CreateTemp(filepath.Dir(b.db.Path()), copyPattern)
	if err != nil {
		return Temp{}, err
	}
	return backUp(b.db, Temp{file})
}

// backUp makes a consistent copy, with a checksum of the whole.
func backUp(db *bbolt.DB, to Temp) (Temp, error) {
	err := db.View(func(tx *bbolt.Tx) error {
		_, err := tx.WriteTo(to)
		return err
	})
	if err == nil {
		err = boltfile.Seal(to.File)
	}
	if err != nil {
		to.Discard()
	}
	return to, err
}

// WriteBackup makes the backup of a store that has the given keys, which are sorted. A value that get
// returns with [ErrDamaged] is kept, and stays damaged.
func WriteBackup(ctx context.Context, keys []string, get func(key string) ([]byte, error)) (Temp, error) {
	draft, err := NewTemp()
	if err != nil {
		return Temp{}, err
	}
	defer draft.Discard()
	db, err := bbolt.Open(draft.Name(), 0o600, &bbolt.Options{
		NoSync: true, NoGrowSync: true, OpenFile: func(string, int, os.FileMode) (*os.File, error) { return draft.File, nil },
	})
	if err != nil {
		return Temp{}, err
	}
	defer func() { _ = db.Close() }()
	err = fill(ctx, db, func(items *bbolt.Bucket) (more bool, err error) {
		keys, err = putSome(items, keys, get)
		return len(keys) > 0, err
	})
	if err != nil {
		return Temp{}, err
	}
	backup, err := NewTemp()
	if err != nil {
		return Temp{}, err
	}
	return backUp(db, backup)
}

// fill makes a store of an empty file. Each call of add has a transaction of its own, and puts the next items in key order.
func fill(ctx context.Context, db *bbolt.DB, add func(items *bbolt.Bucket) (more bool, err error)) error {
	for more := true; more; {
		err := db.Update(func(tx *bbolt.Tx) error {
			items, err := tx.CreateBucketIfNotExists(itemsBucket)
			if err != nil {
				return err
			}
			items.FillPercent = 0.9
			more, err = add(items)
			return cmp.Or(err, ctx.Err())
		})
		if err != nil {
			return err
		}
	}
	return db.Update(upgrade)
}

// putSome returns the keys that are left for another transaction.
func putSome(items *bbolt.Bucket, keys []string, get func(key string) ([]byte, error)) (left []string, _ error) {
	now := stampOf(time.Now())
	for size := 0; size < copyAtOnce && len(keys) > 0; keys = keys[1:] {
		value, err := get(keys[0])
		damaged := errors.Is(err, ErrDamaged)
		if err != nil && !damaged {
			return nil, err
		}
		rev, _ := items.NextSequence() // which fails only in a closed transaction
		stored := item{rev: Rev(rev), written: now, filed: now, body: pack(value)}.encode(keys[0])
		if damaged {
			spoilChecksum(stored)
		}
		if err := (shelf{items}).put([]byte(keys[0]), stored); err != nil {
			return nil, err
		}
		size += len(keys[0]) + len(stored)
	}
	return keys, nil
}

// discardCopies removes what a crash left.
func discardCopies(dir string) {
	left, _ := fs.Glob(os.DirFS(dir), copyPattern)
	for _, name := range left {
		_ = os.Remove(filepath.Join(dir, name))
	}
}
