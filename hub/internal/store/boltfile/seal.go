// Package boltfile reads a bbolt file as bytes, to tell whether it is whole. bbolt
// itself trusts its pages, and can be made to crash or to loop by ones that are damaged.
package boltfile

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
)

// A backup's seal is sealMark, the file's size and the SHA-256 of the rest. It lies in a
// part of the first page that bbolt does not use, so a download that has lost its end still has it.
const (
	sealMark = "throwdown backup"
	sealAt   = 128
	sealSize = len(sealMark) + 8 + sha256.Size
)

// Seal marks a fresh copy of a store as a backup.
func Seal(file *os.File) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	seal, err := sealFor(file, uint64(max(0, info.Size())))
	if err == nil {
		_, err = file.WriteAt(seal, sealAt)
	}
	return err
}

func sealFor(file io.ReaderAt, size uint64) ([]byte, error) {
	const rest = int64(sealAt + sealSize)
	sum := sha256.New()
	_, err := io.Copy(sum, io.MultiReader(io.NewSectionReader(file, 0, sealAt), io.NewSectionReader(file, rest, int64(min(size, math.MaxInt64))-rest)))
	return sum.Sum(binary.BigEndian.AppendUint64([]byte(sealMark), size)), err
}

// sealOf returns nil for a file that has none.
func sealOf(file io.ReaderAt) []byte {
	seal := make([]byte, sealSize)
	if _, err := file.ReadAt(seal, sealAt); err != nil || !bytes.HasPrefix(seal, []byte(sealMark)) {
		return nil
	}
	return seal
}

// Unseal makes a store of a backup, before anything else is written to it.
func Unseal(path string) error {
	file, err := os.OpenFile(path, os.O_RDWR, 0) //nolint:gosec // the operator names it
	if err != nil {
		return err
	}
	if sealOf(file) != nil {
		_, err = file.WriteAt(make([]byte, sealSize), sealAt)
		err = errors.Join(err, file.Sync())
	}
	return errors.Join(err, file.Close())
}

// ErrNotWhole is about a backup.
var ErrNotWhole = errors.New("it is not a whole backup, so take or download another")

// Verify returns an error if a file is empty, or is a backup that is not whole. It reads only the start of a store that has
// been in use. The first release's backups have no seal, so it can check only their pages, and reports that doubt is left.
func Verify(path string) (doubt bool, err error) {
	f, err := open(path)
	if err != nil {
		return false, err
	}
	defer func() { _ = f.Close() }()
	switch seal := sealOf(f); {
	case f.size == 0: // a failed restore, which bbolt would take for a new store
		return false, errors.New("it is an empty file; restore a backup, or delete it to start afresh")
	case seal != nil && f.metas[1].Commit != f.metas[0].Commit+1: // or else another program has written to it since
		return false, f.verifySeal(seal)
	case !f.isCopy():
		return false, nil
	}
	if faults, _ := f.checkPages(); len(faults) > 0 {
		return false, fmt.Errorf("%w: %w", ErrNotWhole, faults[0])
	}
	return true, nil
}

func (f *file) verifySeal(seal []byte) error {
	size := binary.BigEndian.Uint64(seal[len(sealMark):])
	if f.size < size {
		return fmt.Errorf("%w: the file is cut short, at %d of %d bytes", ErrNotWhole, f.size, size)
	}
	want, err := sealFor(f, size)
	if err == nil && !bytes.Equal(seal, want) {
		err = fmt.Errorf("%w: its checksum is wrong, as when a download is resumed or the file is changed", ErrNotWhole)
	}
	return err
}
