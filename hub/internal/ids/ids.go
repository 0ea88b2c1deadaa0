// Package ids makes and checks the ids of players, rooms, challenges and records.
package ids

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"io"
	"strings"
)

// Length gives 80 bits, and keeps every patch, which names its room, short.
const Length = 16

// New returns a public id.
func New() string { return strings.Clone(rand.Text()[:Length]) }

// From is New with a given source of randomness, which must not fail.
func From(random io.Reader) string {
	var bits [Length * 5 / 8]byte
	_, _ = io.ReadFull(random, bits[:])
	return base32.StdEncoding.EncodeToString(bits[:])
}

// NewSecret returns an id that grants something to whoever holds it.
func NewSecret() string { return rand.Text() }

// Derive returns a public id that does not give away its source.
func Derive(source string) string {
	sum := sha256.Sum256([]byte(source))
	return base32.StdEncoding.EncodeToString(sum[:Length*5/8])
}

// Valid reports whether id could have been made here, and so is safe in a store key or a log.
func Valid(id string) bool {
	foreign := func(r rune) bool { return (r < 'A' || r > 'Z') && (r < '2' || r > '7') }
	return len(id) >= Length && len(id) <= 64 && !strings.ContainsFunc(id, foreign)
}
