// Scenarios of what goes wrong: bad input, limits, restarts, and failing disks and networks.
package faults_test

import (
	"testing"

	"github.com/throwdown-games/throwdown/hub/internal/hubtest"
)

func TestMain(m *testing.M) { hubtest.Main(m) }
