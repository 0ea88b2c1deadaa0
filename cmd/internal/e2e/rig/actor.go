package rig

import (
	"cmp"
	"math/rand/v2"
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Actor is some players who play until the server dies, and remember what they saw.
type Actor interface {
	// Resume connects to a server that has just started, and checks it against all that they saw.
	Resume(l *Ledger, url string)
	// Step makes one move.
	Step(rng *rand.Rand) error
	// Settle reads what the dead server had sent.
	Settle()
}

// PlayOn keeps within the limits on requests, so any refusal is a fault.
func PlayOn(a Actor, rng *rand.Rand, stepped chan<- struct{}) error {
	for pace := time.Tick(20 * time.Millisecond); ; <-pace {
		if err := a.Step(rng); err != nil {
			return err
		}
		select {
		case stepped <- struct{}{}:
		default:
		}
	}
}

// EnvNumber reads a variable that makes a run longer, or another.
func EnvNumber(t *testing.T, name, fallback string) uint64 {
	n, err := strconv.ParseUint(cmp.Or(os.Getenv(name), fallback), 10, 64)
	require.NoError(t, err, name)
	return n
}
