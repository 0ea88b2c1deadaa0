package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/throwdown-games/throwdown/hub/internal/metrics"
	"github.com/throwdown-games/throwdown/hub/internal/store/boltfile"
)

// FileName is the embedded store's one file, in its folder.
const FileName = "throwdown.db"

// OpenBolt opens the store in dir, and makes both if they are missing. It
// upgrades one from an earlier release, and writes nothing to one that it refuses.
func OpenBolt(dir string, m *metrics.Set) (*Bolt, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the data folder: %w", err)
	}
	path := filepath.Join(dir, FileName)
	b, err := open(path, false, m)
	if err != nil {
		return nil, refusal(path, err)
	}
	discardCopies(dir)
	return b, nil
}

// ReadBolt opens a store's file or a backup, of any release, and leaves it as it is. Writes to it fail.
func ReadBolt(path string) (*Bolt, error) {
	b, err := open(path, true, metrics.New())
	if err != nil {
		return nil, refusal(path, err)
	}
	return b, nil
}

func refusal(path string, err error) error {
	if errors.Is(err, bolterrors.ErrTimeout) {
		return fmt.Errorf("the store %s is %w; stop that one, or use another data folder", path, ErrInUse)
	}
	return fmt.Errorf("cannot open the store %s, and left it as it is: %w", path, err)
}

func open(path string, readOnly bool, m *metrics.Set) (*Bolt, error) {
	doubt, err := boltfile.Verify(path)
	if err != nil && (readOnly || !errors.Is(err, fs.ErrNotExist)) {
		return nil, err
	}
	var db *bbolt.DB
	known := &tails{}
	var logDamage error
	err = guarded(func() (err error) {
		db, err = lock(path, readOnly)
		if err != nil {
			return err
		}
		layout, err := layoutOf(db)
		if err == nil && layout == "" && readOnly {
			err = errors.New("nothing has been stored in it")
		}
		if err == nil && layout != "" && doubt {
			err = db.View(checkOneSnapshot)
		}
		if err == nil && !readOnly {
			err = prepare(db, layout)
		}
		if err != nil {
			return err
		}
		return db.View(func(tx *bbolt.Tx) error {
			known.newest, logDamage = readTails(tx.Bucket(logBucket)) // damage costs only the items that it touches
			return nil
		})
	})
	if err == nil {
		return &Bolt{db: db, committer: startCommitter(db, known, m), LogDamage: logDamage}, nil
	}
	if db != nil {
		_ = db.Close()
	}
	return nil, err
}

// lock opens the file that is at path once it has the lock: Compact may have replaced the one that it waited for.
func lock(path string, readOnly bool) (*bbolt.DB, error) {
	before, _ := os.Stat(path)
	// A large first mapping lets the file grow without waiting for a backup that is being read.
	db, err := bbolt.Open(path, 0o600, &bbolt.Options{
		Timeout: time.Second, FreelistType: bbolt.FreelistMapType, InitialMmapSize: initialMapping(), ReadOnly: readOnly,
	})
	if after, _ := os.Stat(path); err != nil || before == nil || os.SameFile(before, after) {
		return db, err
	}
	_ = db.Close()
	return lock(path, readOnly)
}

// checkOneSnapshot finds the pages of a later backup that happen to fit among those of an earlier one.
func checkOneSnapshot(tx *bbolt.Tx) error {
	t := tablesOf(tx)
	last := Rev(max(t.meta.Sequence(), t.items.bucket.Sequence()))
	return t.items.bucket.ForEach(func(key, stored []byte) error {
		if peek(stored).rev > last {
			return fmt.Errorf("%w: %q is newer than the rest, as when a download is resumed", boltfile.ErrNotWhole, key)
		}
		return nil
	})
}

// prepare makes a file ready for writes.
func prepare(db *bbolt.DB, layout string) error {
	// A restored backup may have been readable by all. Only a file's owner can change its
	// mode, so a store that another user shares with this one, as on a container's volume, keeps its own.
	if err := os.Chmod(db.Path(), 0o600); err != nil && !errors.Is(err, os.ErrPermission) {
		return err
	}
	if err := boltfile.Unseal(db.Path()); err != nil || layout == currentLayout {
		return err
	}
	return db.Update(upgrade)
}

// initialMapping is address space, not memory. Windows would grow the file to match, and 32 bits have none to spare.
func initialMapping() int {
	if runtime.GOOS == "windows" || strconv.IntSize == 32 {
		return 0
	}
	return 1 << 30
}
