//go:build !unix

package store

import (
	"errors"
	"io/fs"
	"os"
)

// replaceWith puts a file in the store's place. Windows renames no file that is open, so it fails if a server has started meanwhile.
func (b *Bolt) replaceWith(file *os.File, _ fs.FileInfo) error {
	path := b.db.Path()
	if err := errors.Join(file.Close(), b.db.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
