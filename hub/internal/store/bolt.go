package store

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strconv"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/throwdown-games/throwdown/hub/internal/metrics"
)

// FileName is the embedded store's one file, in its folder.
const FileName = "throwdown.db"

// boltFormat is the layout of the file: these two buckets, and each item's
// value as 8 bytes of revision, 4 of CRC-32, and the document.
const (
	boltFormat = 1
	itemHeader = 12
)

var (
	metaBucket  = []byte("meta")
	itemsBucket = []byte("items")
	formatKey   = []byte("format")
)

// Bolt is the embedded store.
type Bolt struct {
	db *bbolt.DB
	*committer
}

// OpenBolt opens the store in dir, and makes both if they are missing. It writes nothing to a store that it refuses.
func OpenBolt(dir string, m *metrics.Set) (*Bolt, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the data folder: %w", err)
	}
	path := filepath.Join(dir, FileName)
	if info, err := os.Stat(path); err == nil && info.Size() == 0 { // a failed restore, which bbolt would take for a new store
		return nil, fmt.Errorf("the store %s is an empty file; restore a backup, or delete it to start afresh", path)
	}
	var db *bbolt.DB
	err := guarded(func() (err error) {
		// A large first mapping lets the file grow without waiting for a backup that is being read.
		db, err = bbolt.Open(path, 0o600, &bbolt.Options{
			Timeout: time.Second, FreelistType: bbolt.FreelistMapType, InitialMmapSize: initialMapping(),
		})
		if err != nil {
			return err
		}
		return checkFormat(db)
	})
	if err == nil {
		err = os.Chmod(path, 0o600) // a restored backup may have been readable by all
	}
	if err == nil {
		discardOldBackups(dir)
		return &Bolt{db: db, committer: startCommitter(db, m)}, nil
	}
	if db != nil {
		_ = db.Close()
	}
	if errors.Is(err, bolterrors.ErrTimeout) {
		return nil, fmt.Errorf("the store %s is in use by another server; stop that one, or use another data folder", path)
	}
	return nil, fmt.Errorf("cannot open the store %s, and left it as it is: %w", path, err)
}

func checkFormat(db *bbolt.DB) error {
	empty := false
	err := db.View(func(tx *bbolt.Tx) error {
		if info, err := os.Stat(db.Path()); err != nil || info.Size() < tx.Size() {
			return errors.New("the file is cut short")
		}
		if first, _ := tx.Cursor().First(); first == nil {
			empty = true
			return nil
		}
		meta := tx.Bucket(metaBucket)
		if meta == nil {
			return errors.New("it is not a Throwdown store")
		}
		if format := string(meta.Get(formatKey)); format != strconv.Itoa(boltFormat) {
			return fmt.Errorf("it has format %q, from a newer release; this one reads format %d, so upgrade throwdown", format, boltFormat)
		}
		return nil
	})
	if err != nil || !empty {
		return err
	}
	return db.Update(func(tx *bbolt.Tx) error {
		meta, err := tx.CreateBucket(metaBucket)
		if err != nil {
			return err
		}
		_, err = tx.CreateBucket(itemsBucket)
		return errors.Join(err, meta.Put(formatKey, []byte(strconv.Itoa(boltFormat))))
	})
}

// guarded turns the panics and memory faults with which bbolt meets a damaged page into ErrDamaged.
func guarded(use func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", ErrDamaged, cause)
		}
	}()
	return use()
}

func (b *Bolt) view(read func(items *bbolt.Bucket) error) error {
	return guarded(func() error {
		return b.db.View(func(tx *bbolt.Tx) error { return read(tx.Bucket(itemsBucket)) })
	})
}

// Get implements [Store].
func (b *Bolt) Get(_ context.Context, key string) (value []byte, rev Rev, err error) {
	err = b.view(func(items *bbolt.Bucket) error {
		item := items.Get([]byte(key))
		if item == nil {
			return ErrNotFound
		}
		if len(item) < itemHeader || binary.BigEndian.Uint32(item[8:]) != crc32.ChecksumIEEE(item[itemHeader:]) {
			return fmt.Errorf("%w: wrong checksum", ErrDamaged)
		}
		value, rev = bytes.Clone(item[itemHeader:]), revOf(item)
		return nil
	})
	return value, rev, err
}

func revOf(item []byte) Rev {
	if len(item) < itemHeader {
		return 0
	}
	return Rev(binary.BigEndian.Uint64(item))
}

func newItem(value []byte, rev Rev) []byte {
	item := binary.BigEndian.AppendUint64(make([]byte, 0, itemHeader+len(value)), uint64(rev))
	return append(binary.BigEndian.AppendUint32(item, crc32.ChecksumIEEE(value)), value...)
}

// Keys implements [Store]. It reads a page at a time, since a long transaction would hold up the file's growth.
func (b *Bolt) Keys(ctx context.Context, prefix string, visit func(key string) error) error {
	const pageSize = 256
	for from := prefix; ; {
		var page []string
		err := b.view(func(items *bbolt.Bucket) error {
			cursor := items.Cursor()
			for key, _ := cursor.Seek([]byte(from)); key != nil && bytes.HasPrefix(key, []byte(prefix)) && len(page) < pageSize; key, _ = cursor.Next() {
				page = append(page, string(key))
			}
			return ctx.Err()
		})
		if err != nil || len(page) == 0 {
			return err
		}
		for _, key := range page {
			if err := visit(key); err != nil {
				return err
			}
		}
		from = page[len(page)-1] + "\x00"
	}
}

// Close implements [Store].
func (b *Bolt) Close() error {
	b.stop()
	return b.db.Close()
}

// initialMapping is address space, not memory. Windows would grow the file to match, and 32 bits have none to spare.
func initialMapping() int {
	if runtime.GOOS == "windows" || strconv.IntSize == 32 {
		return 0
	}
	return 1 << 30
}
