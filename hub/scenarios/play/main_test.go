// Scenarios of playing and watching games, and of the messages and routes that carry them.
package play_test

import (
	"testing"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }
