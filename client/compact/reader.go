package compact

import (
	"encoding/json"
	"errors"
	"io"
	"math"

	"github.com/fxamacker/cbor/v2"
)

// The first byte of an item, from RFC 8949.
const (
	majorMask                       = 0xe0
	majorText, majorArray, majorMap = 0x60, 0x80, 0xa0
	inHead, indefinite, itemBreak   = 24, 31, 0xff
)

const (
	// untilBreak stands for the number of entries in an indefinite array or map.
	untilBreak = math.MinInt / 2
	maxDepth   = 10000 // as in encoding/json
)

// reader takes items off a frame. It steps through arrays and maps itself, since the library's maps lose the order of
// their keys, and a game's events must read as they do in JSON. After an error nothing is left.
type reader struct {
	rest []byte
	err  error
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.rest, r.err = nil, err
	}
}

func next[T any](r *reader) (item T) {
	rest, err := cbor.UnmarshalFirst(r.rest, &item)
	r.rest = rest
	if err != nil {
		r.fail(err)
	}
	return item
}

func (r *reader) major() byte {
	if len(r.rest) == 0 {
		r.fail(io.ErrUnexpectedEOF)
		return 0
	}
	return r.rest[0] & majorMask
}

// enter passes the start of an array or a map, and returns how many entries it has.
func (r *reader) enter() int {
	entries := int(r.rest[0] &^ majorMask)
	r.rest = r.rest[1:]
	if entries == indefinite {
		return untilBreak
	}
	if entries >= inHead {
		r.fail(errors.New("a long array or map must be indefinite"))
	}
	return entries
}

// more takes what is left of the count that enter returned, and passes the break if it has come to one.
func (r *reader) more(entries int) bool {
	if entries > untilBreak {
		return entries > 0 && r.err == nil
	}
	if len(r.rest) > 0 && r.rest[0] == itemBreak {
		r.rest = r.rest[1:]
		return false
	}
	return r.err == nil
}

func (r *reader) appendJSON(dst []byte, depth int) []byte {
	switch major := r.major(); {
	case depth > maxDepth:
		r.fail(errors.New("a value is nested too deeply"))
		return dst
	case major == majorArray:
		return append(r.appendEntries(append(dst, '['), false, depth), ']')
	case major == majorMap:
		return append(r.appendEntries(append(dst, '{'), true, depth), '}')
	default:
		return r.appendScalar(dst, next[any](r))
	}
}

func (r *reader) appendEntries(dst []byte, keyed bool, depth int) []byte {
	start := len(dst)
	for entries := r.enter(); r.more(entries); entries-- {
		if len(dst) > start {
			dst = append(dst, ',')
		}
		if keyed {
			dst = append(r.appendScalar(dst, next[string](r)), ':')
		}
		dst = r.appendJSON(dst, depth+1)
	}
	return dst
}

func (r *reader) appendScalar(dst []byte, scalar any) []byte {
	text, err := json.Marshal(scalar)
	if err != nil {
		r.fail(err)
	}
	return append(dst, text...)
}
