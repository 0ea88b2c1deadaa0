package boltfile

import (
	"encoding/binary"
	"hash/fnv"
	"io"
	"os"
)

// meta is either of the first two pages. The one with the later commit says where all else is.
type meta struct {
	_                           [headerSize]byte
	Magic, Version, PageSize, _ uint32
	Root, _, Freelist, Pages    uint64
	Commit, Checksum            uint64
}

type file struct {
	*os.File
	size  uint64
	metas [2]meta
	valid [2]bool
}

func open(path string) (*file, error) {
	opened, err := os.Open(path) //nolint:gosec // the operator names it
	if err != nil {
		return nil, err
	}
	size, err := opened.Seek(0, io.SeekEnd)
	if err != nil {
		_ = opened.Close()
		return nil, err
	}
	f := &file{File: opened, size: uint64(max(0, size))}
	f.readMeta(0, 0)
	if f.valid[0] {
		f.readMeta(1, int64(f.metas[0].PageSize))
	} else {
		f.readMeta(1, int64(os.Getpagesize()))
	}
	return f, nil
}

func (f *file) readMeta(i int, at int64) {
	page := make([]byte, binary.Size(meta{}))
	if _, err := f.ReadAt(page, at); err != nil {
		return
	}
	_, _ = binary.Decode(page, binary.NativeEndian, &f.metas[i]) // which has the size that it needs
	sum := fnv.New64a()
	_, _ = sum.Write(page[headerSize : len(page)-8])
	f.valid[i] = sum.Sum64() == f.metas[i].Checksum
}

// current returns the meta page that bbolt would use.
func (f *file) current() meta {
	if !f.valid[0] || (f.valid[1] && f.metas[1].Commit > f.metas[0].Commit) {
		return f.metas[1]
	}
	return f.metas[0]
}

// isCopy reports whether nothing has been committed since the file was copied from a transaction. Each commit moves the freelist.
func (f *file) isCopy() bool {
	return f.valid[0] && f.valid[1] && f.metas[0].Freelist == f.metas[1].Freelist && f.metas[0].Commit == f.metas[1].Commit+1
}
