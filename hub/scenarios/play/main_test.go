// Scenarios of playing and watching games, and of the messages and routes that carry them.
package play_test

import (
	"testing"

	"github.com/throwdown-games/throwdown/hub/internal/hubtest"
)

func TestMain(m *testing.M) { hubtest.Main(m) }
