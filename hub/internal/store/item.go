package store

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"sync"
)

// An item is 8 bytes of revision and 4 of CRC-32. In layout 1 the value follows. Layout 2 sets the revision's
// top bit, and goes on with the two times, a byte that is 1 if the value is deflated, and the value.
const (
	oldHeader  = 12
	itemHeader = oldHeader + 17
	layout2Bit = 1 << 63
	// deflateFrom is the size from which deflating a value may save a page.
	deflateFrom = 2 << 10
)

var errChecksum = fmt.Errorf("%w: wrong checksum", ErrDamaged)

// item is a key's value as it was last put.
type item struct {
	rev Rev
	// written is when it last changed, and filed is where the index of ages has it.
	written, filed stamp
	body
}

// body is a value as it is stored.
type body struct {
	data     []byte
	deflated bool
}

var deflaters = sync.Pool{New: func() any {
	w, _ := flate.NewWriter(nil, flate.BestSpeed) // which fails only for a wrong level
	return w
}}

var inflaters = sync.Pool{New: func() any { return flate.NewReader(nil) }}

func pack(value []byte) body {
	if len(value) < deflateFrom {
		return body{data: value}
	}
	var packed bytes.Buffer
	w := deflaters.Get().(*flate.Writer)
	defer deflaters.Put(w)
	w.Reset(&packed)
	_, _ = w.Write(value) // a Buffer takes all
	_ = w.Close()
	return body{packed.Bytes(), true}
}

// unpack returns a copy of the value.
func (b body) unpack() ([]byte, error) {
	if !b.deflated {
		return bytes.Clone(b.data), nil
	}
	r := inflaters.Get().(io.Reader)
	defer inflaters.Put(r)
	_ = r.(flate.Resetter).Reset(bytes.NewReader(b.data), nil) // which never fails
	value := bytes.NewBuffer(make([]byte, 0, max(2*deflateFrom, 4*len(b.data))))
	_, err := value.ReadFrom(r)
	return value.Bytes(), err
}

func (i item) encode(key string) []byte {
	stored := binary.BigEndian.AppendUint64(make([]byte, 0, itemHeader+len(i.data)), uint64(i.rev)|layout2Bit)
	stored = append(i.filed.appendTo(i.written.appendTo(append(stored, 0, 0, 0, 0))), 0)
	if i.deflated {
		stored[itemHeader-1] = 1
	}
	stored = append(stored, i.data...)
	binary.BigEndian.PutUint32(stored[8:], checksum([]byte(key), stored[:8], stored[oldHeader:]))
	return stored
}

func spoilChecksum(stored []byte) { stored[8] ^= 0xff }

// peek reads an item without checking it, and without the times of one from layout 1. What is too short has revision 0.
func peek(stored []byte) item {
	switch {
	case isOld(stored):
		return item{rev: Rev(binary.BigEndian.Uint64(stored)), body: body{data: stored[oldHeader:]}}
	case len(stored) < itemHeader:
		return item{}
	}
	return item{
		rev: Rev(binary.BigEndian.Uint64(stored) &^ layout2Bit), written: stampAt(stored[oldHeader:]), filed: stampAt(stored[oldHeader+8:]),
		body: body{stored[itemHeader:], stored[itemHeader-1] == 1},
	}
}

// peekDated is peek with the times of any item.
func peekDated(key string, stored []byte) item {
	i := peek(stored)
	if isOld(stored) {
		i.written = dateOf(key, i.data)
		i.filed = i.written
	}
	return i
}

func isOld(stored []byte) bool {
	return len(stored) >= oldHeader && binary.BigEndian.Uint64(stored)&layout2Bit == 0
}

func decodeItem(key string, stored []byte) (item, error) {
	i := peek(stored)
	if i.rev == 0 {
		return item{}, errChecksum
	}
	covered := [][]byte{[]byte(key), stored[:8], stored[oldHeader:]}
	if isOld(stored) {
		covered = covered[2:]
	}
	if binary.BigEndian.Uint32(stored[8:]) != checksum(covered...) {
		return item{}, errChecksum
	}
	return i, nil
}

func checksum(parts ...[]byte) (sum uint32) {
	for _, part := range parts {
		sum = crc32.Update(sum, crc32.IEEETable, part)
	}
	return sum
}
