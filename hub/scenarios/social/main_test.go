// Scenarios of who players are and how they meet: names, the lobby, challenges, invites and the queue.
package social_test

import (
	"testing"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }
