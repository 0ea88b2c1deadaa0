// Scenarios of what goes wrong: bad input, limits, restarts, and failing disks and networks.
package faults_test

import (
	"testing"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }
