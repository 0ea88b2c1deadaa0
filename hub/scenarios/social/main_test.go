// Scenarios of who players are and how they meet: names, the lobby, challenges, invites and the queue.
package social_test

import (
	"testing"

	"github.com/throwdown-games/throwdown/hub/internal/hubtest"
)

func TestMain(m *testing.M) { hubtest.Main(m) }
