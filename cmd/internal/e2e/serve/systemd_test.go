package serve_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

func TestTheSystemdUnitNeverGivesUpAndRunsAsTheUserOfTheManualsSteps(t *testing.T) {
	unit, err := os.ReadFile(filepath.Join(rig.Root, "docs/deploy/throwdown.service"))
	require.NoError(t, err)
	manual, err := os.ReadFile(filepath.Join(rig.Root, "docs/operations.md"))
	require.NoError(t, err)

	assert.Regexp(t, `\[Unit\][^[]*\nStartLimitIntervalSec=0\n`, string(unit), "systemd ignores it in any other section")
	assert.NotContains(t, string(unit), "DynamicUser", "such a user exists only while the server runs")
	user := regexp.MustCompile(`(?m)^User=(\w+)$`).FindSubmatch(unit)
	require.NotNil(t, user)
	for _, step := range []string{`useradd .* %s\n`, `install -o %s .*backup\.db`, `sudo -u %s throwdown migrate`} {
		assert.Regexp(t, fmt.Sprintf(step, user[1]), string(manual))
	}
}
