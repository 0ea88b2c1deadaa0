package crash_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

// Each kill costs the players a reconnect and a match, so it has a third of THROWDOWN_KILLS.
func TestATournamentCountsEachMatchOnceThroughKill9(t *testing.T) {
	t.Parallel()
	args := []string{"--data", t.TempDir(), "--addr", rig.FreeAddr(t)}
	s := rig.Serve(t, nil, args...)
	arena := rig.NewArena(t, s.URL)
	for range max(1, rig.EnvNumber(t, "THROWDOWN_KILLS", "10")/3) {
		arena.AwaitMatches()
		require.NoError(t, s.Process.Kill())
		require.EqualError(t, s.Wait(), "signal: killed", "log: %s", &s.Log)
		s = rig.Serve(t, nil, args...)
	}
	arena.AwaitMatches()
	arena.FinishAndAudit()
}
