package cborpatch

import (
	"encoding/binary"
	"math"
)

// The first byte of an item, from RFC 8949.
const (
	majorUnsigned, majorNegative, majorText, majorArray, majorMap = 0x00, 0x20, 0x60, 0x80, 0xa0

	// inHead is how many numbers fit in that byte.
	inHead                                    = 24
	follows8, follows16, follows32, follows64 = 24, 25, 26, 27
	indefinite                                = 31

	itemFalse, itemTrue, itemNull, itemFloat32, itemFloat64, itemBreak = 0xf4, 0xf5, 0xf6, 0xfa, 0xfb, 0xff
)

func appendNumbered(dst []byte, major byte, n uint64) []byte {
	switch {
	case n < inHead:
		return append(dst, major|byte(n))
	case n <= math.MaxUint8:
		return append(dst, major|follows8, byte(n))
	case n <= math.MaxUint16:
		return binary.BigEndian.AppendUint16(append(dst, major|follows16), uint16(n))
	case n <= math.MaxUint32:
		return binary.BigEndian.AppendUint32(append(dst, major|follows32), uint32(n))
	default:
		return binary.BigEndian.AppendUint64(append(dst, major|follows64), n)
	}
}

func appendInt(dst []byte, n int64) []byte {
	if n < 0 {
		return appendNumbered(dst, majorNegative, uint64(^n)) //nolint:gosec // the complement of a negative is not
	}
	return appendNumbered(dst, majorUnsigned, uint64(n))
}

func appendFloat(dst []byte, f float64) []byte {
	if short := float32(f); float64(short) == f {
		return binary.BigEndian.AppendUint32(append(dst, itemFloat32), math.Float32bits(short))
	}
	return binary.BigEndian.AppendUint64(append(dst, itemFloat64), math.Float64bits(f))
}

func appendText(dst, text []byte) []byte {
	return append(appendNumbered(dst, majorText, uint64(len(text))), text...)
}

// closeContainer ends the array or map whose first byte is at start. A long one is indefinite, so nothing has to move.
func closeContainer(dst []byte, start, entries int) []byte {
	if entries < inHead {
		dst[start] |= byte(entries) //nolint:gosec // a count
		return dst
	}
	dst[start] |= indefinite
	return append(dst, itemBreak)
}
