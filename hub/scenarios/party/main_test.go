// Scenarios of rooms for several players: hosts, bots, ranks, events and fast games.
package party_test

import (
	"testing"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }
