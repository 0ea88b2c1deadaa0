// Scenarios of tournaments.
package arena_test

import (
	"testing"

	"github.com/throwdown-games/throwdown/hub/internal/hubtest"
)

func TestMain(m *testing.M) { hubtest.Main(m) }
