package store

import (
	"io/fs"
	"os"
	"path/filepath"

	"go.etcd.io/bbolt"

	"github.com/throwdown-games/throwdown/hub/internal/store/boltfile"
)

// copyPattern names a backup that is being sent, or a store that is being compacted.
const copyPattern = "backup-*.tmp"

// Backup is a consistent copy of a store in a temporary file, with a checksum of the whole.
type Backup struct{ *os.File }

// Backup copies the store to a file beside it, while writes go on. Sending it
// straight from a transaction would let a slow download stall the file's growth, and with it every write.
func (b *Bolt) Backup() (Backup, error) {
	file, err := os.CreateTemp(filepath.Dir(b.db.Path()), copyPattern)
	if err != nil {
		return Backup{}, err
	}
	backup := Backup{file}
	err = b.db.View(func(tx *bbolt.Tx) error {
		_, err := tx.WriteTo(file)
		return err
	})
	if err == nil {
		err = boltfile.Seal(file)
	}
	if err != nil {
		backup.Discard()
	}
	return backup, err
}

// Discard removes the copy.
func (b Backup) Discard() {
	_ = b.Close()
	_ = os.Remove(b.Name()) // or else the next start does
}

func discardCopies(dir string) {
	left, _ := fs.Glob(os.DirFS(dir), copyPattern)
	for _, name := range left {
		_ = os.Remove(filepath.Join(dir, name))
	}
}
