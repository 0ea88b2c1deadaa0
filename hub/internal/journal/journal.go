// Package journal packs the inputs of a game.
package journal

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"

	"github.com/throwdown-games/throwdown/engine"
)

const (
	// chunkSize is about eight minutes of Tetris. Each chunk comes with a snapshot, which is what a reload starts from.
	chunkSize = 16 << 10
	// maxSize holds eight seats that each make the largest move 20 times a second for ten minutes.
	maxSize = 32 << 20
	// lookBack is how far back an entry may point to repeat an earlier input.
	lookBack = 512
)

// Journal is a game's inputs so far: the newest here, and the rest in a chain of chunks. They are packed to about
// four bytes each. An entry is the milliseconds since the last one, then the distance back to the same
// input, or 0 and the input itself: kind, seat, move and args, each after its length. Numbers
// are uvarints. Bytes once written never change, so a copy of a Journal is a snapshot.
type Journal struct {
	Packed []byte `json:"packed,omitempty"`
	// Earlier is the id of the chunk that comes before Packed, and Size the bytes in the whole chain.
	Earlier string `json:"earlier,omitempty"`
	Size    int    `json:"size,omitempty"`
	// Truncated says that inputs have been dropped from the end of the chain.
	Truncated bool `json:"truncated,omitempty"`
}

// Full reports whether it is time to Seal.
func (j *Journal) Full() bool { return len(j.Packed) >= chunkSize }

// Seal empties Packed, and returns a chunk that the caller stores under id. Past the limit on a journal it returns false.
func (j *Journal) Seal(id string) (chunk Journal, kept bool) {
	chunk = Journal{Packed: j.Packed, Earlier: j.Earlier}
	j.Packed = nil
	if j.Size >= maxSize {
		j.Truncated = true
		return Journal{}, false
	}
	j.Earlier, j.Size = id, j.Size+len(chunk.Packed)
	if j.Truncated { // by the smaller limit of format 1
		j.Size = maxSize
	}
	return chunk, true
}

// Add notes an input that came ms after the one before.
func (j *Journal) Add(ms int64, in engine.Input) {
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

// AppendInputs unpacks Packed from an entry's offset on, and appends that to the inputs that came before.
func (j *Journal) AppendInputs(inputs []engine.TimedInput, offset int) ([]engine.TimedInput, error) {
	if offset < 0 || offset > len(j.Packed) {
		return nil, errBadJournal
	}
	var ms int64
	if len(inputs) > 0 {
		ms = inputs[len(inputs)-1].MS
	}
	for r := (&unpacker{rest: j.Packed[offset:]}); len(r.rest) > 0; {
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
	u.failed = u.failed || size > len(u.rest)
	if u.failed || size == 0 {
		return nil
	}
	field := u.rest[:size]
	u.rest = u.rest[size:]
	return field
}
