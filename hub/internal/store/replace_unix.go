//go:build unix

package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// replaceWith puts a file in the store's place, while the old one is still locked. It keeps the owner, since root may be doing this for the server's user.
func (b *Bolt) replaceWith(file *os.File, old fs.FileInfo) error {
	owner := old.Sys().(*syscall.Stat_t)
	if err := errors.Join(file.Chown(int(owner.Uid), int(owner.Gid)), file.Chmod(old.Mode())); err != nil {
		return err
	}
	if err := os.Rename(file.Name(), b.db.Path()); err != nil {
		return err
	}
	dir, err := os.Open(filepath.Dir(file.Name()))
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
