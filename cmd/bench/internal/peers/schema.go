package peers

import (
	"encoding/binary"
	"fmt"
)

// The encoding of @colyseus/schema. A state or patch is a run of changes to the root, in which
// switchTo turns to another structure. A change to an object begins with an operation and the field's
// position in one byte, and a change to an array with an operation and then the index.
const (
	switchTo     = 0xff
	positionMask = 0x3f
	opDelete     = 0x40
	opClear      = 10

	markUint8 = 0xcc // before an index or a reference above 127
	textMark  = 0xa0 // plus the length, before a text of up to 31 bytes
)

// kind is a field's type.
type kind uint8

const (
	u8 kind = iota
	i8
	u16
	u32
	text
	object
	array
)

// field describes a value. An object has its fields in order, and an array one, for its items.
type field struct {
	kind   kind
	use    use
	fields []field
}

func arrayOf(item field) field { return field{kind: array, fields: []field{item}} }

// structure is an object or an array in a room's state.
type structure struct {
	*field
	seat int // its index in an array of objects, or that of its parent
}

// decoder follows a state whose structures are made once, and never move. It keeps no values.
type decoder struct {
	structures []structure // by reference
}

func newDecoder(root *field) decoder { return decoder{[]structure{{field: root}}} }

// decode hands set each value that has a use. The index is that in an array.
func (d *decoder) decode(changes []byte, set func(use use, seat, index, value int)) error {
	r := reader{rest: changes}
	in := d.structures[0]
	for len(r.rest) > 0 {
		op, position, index := r.number(u8), 0, 0
		switch {
		case op == switchTo:
			ref := r.index()
			if ref >= len(d.structures) || d.structures[ref].field == nil {
				return notOurs(changes)
			}
			in = d.structures[ref]
			continue
		case in.kind == object:
			op, position = op&^positionMask, op&positionMask
		case op == opClear:
			continue
		default:
			index = r.index()
		}
		if position >= len(in.fields) {
			return notOurs(changes)
		}
		switch f := &in.fields[position]; {
		case op == opDelete:
		case f.kind == object || f.kind == array:
			d.add(r.index(), structure{f, in.seat + index})
		case f.kind == text:
			r.take(r.number(u8) &^ textMark)
		default:
			if value := r.number(f.kind); f.use != unused && !r.short {
				set(f.use, in.seat, index, value)
			}
		}
	}
	if r.short {
		return notOurs(changes)
	}
	return nil
}

func (d *decoder) add(ref int, s structure) {
	for len(d.structures) <= ref {
		d.structures = append(d.structures, structure{})
	}
	d.structures[ref] = s
}

func notOurs(changes []byte) error {
	return fmt.Errorf("colyseus sent changes that do not fit the game's schema: %x", changes)
}

// reader gives zeros once it has run short.
type reader struct {
	rest  []byte
	short bool
}

var zeros [256]byte

func (r *reader) take(n int) []byte {
	if n > len(r.rest) {
		r.rest, r.short = nil, true
		return zeros[:n]
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) number(k kind) int {
	switch k {
	case i8:
		return int(int8(r.take(1)[0])) //nolint:gosec // it is signed
	case u16:
		return int(binary.LittleEndian.Uint16(r.take(2)))
	case u32:
		return int(binary.LittleEndian.Uint32(r.take(4)))
	default:
		return int(r.take(1)[0])
	}
}

// index reads an index or a reference. These games have none above 255.
func (r *reader) index() int {
	if first := r.number(u8); first != markUint8 {
		return first
	}
	return r.number(u8)
}
