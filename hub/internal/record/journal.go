package record

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"

	"github.com/throwdown-games/throwdown/engine"
)

const (
	// maxJournal holds more than three hours of Tetris at five moves a second, and a piece every three.
	maxJournal = 512 << 10
	// lookBack is how far back an entry may point to repeat an earlier input.
	lookBack = 512
)

// Journal is a game's inputs so far, packed to about four bytes each. An entry
// is the milliseconds since the last one, then the distance back to the same
// input, or 0 and the input itself: kind, seat, move and args, each after its
// length. Numbers are uvarints. Bytes once written never change, so a copy of a Journal is a snapshot.
type Journal struct {
	Packed    []byte `json:"packed,omitempty"`
	Truncated bool   `json:"truncated,omitempty"`
}

// Add notes an input that came ms after the one before, unless the journal is full.
func (j *Journal) Add(ms int64, in engine.Input) {
	if j.Truncated = j.Truncated || len(j.Packed) >= maxJournal; j.Truncated {
		return
	}
	literal := make([]byte, 0, 64)
	literal = appendField(appendField(appendField(appendField(literal, in.Kind), in.Seat), in.Move), in.Args)
	j.Packed = binary.AppendUvarint(j.Packed, uint64(max(ms, 0)))
	recent := j.Packed[max(0, len(j.Packed)-lookBack):]
	if at := bytes.Index(recent, literal); at >= 0 {
		j.Packed = binary.AppendUvarint(j.Packed, uint64(len(recent)-at)) //nolint:gosec // at is an index into recent
	} else {
		j.Packed = append(append(j.Packed, 0), literal...)
	}
}

func appendField[T ~string | ~[]byte](packed []byte, field T) []byte {
	return append(binary.AppendUvarint(packed, uint64(len(field))), field...)
}

var errBadJournal = errors.New("the list of inputs is damaged")

// Inputs unpacks the journal.
func (j *Journal) Inputs() ([]engine.TimedInput, error) {
	inputs := []engine.TimedInput{}
	var ms int64
	for r := (&unpacker{rest: j.Packed}); len(r.rest) > 0; {
		ms += int64(r.number())
		position := len(j.Packed) - len(r.rest)
		source := r
		if distance := r.number(); distance > position {
			return nil, errBadJournal
		} else if distance > 0 {
			source = &unpacker{rest: j.Packed[position-distance:]}
		}
		in := engine.Input{Kind: engine.Kind(source.field()), Seat: engine.Seat(source.field()), Move: string(source.field()), Args: source.field()}
		if r.failed || source.failed || ms < 0 {
			return nil, errBadJournal
		}
		inputs = append(inputs, engine.TimedInput{MS: ms, Input: in})
	}
	return inputs, nil
}

type unpacker struct {
	rest   []byte
	failed bool
}

func (u *unpacker) number() int {
	value, size := binary.Uvarint(u.rest)
	if size <= 0 || value > math.MaxInt>>1 {
		u.failed = true
		return 0
	}
	u.rest = u.rest[size:]
	return int(value)
}

func (u *unpacker) field() []byte {
	size := u.number()
	if u.failed = u.failed || size > len(u.rest); u.failed || size == 0 {
		return nil
	}
	field := u.rest[:size]
	u.rest = u.rest[size:]
	return field
}
