// Scenarios of rooms for several players: hosts, bots, ranks, events and fast games.
package party_test

import (
	"testing"

	"github.com/throwdown-games/throwdown/hub/internal/hubtest"
)

func TestMain(m *testing.M) { hubtest.Main(m) }
