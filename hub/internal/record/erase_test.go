package record_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (s *shelf) assertErased(player string) {
	assert.Empty(s.t, s.holding("", "name of "+player))
	assert.Empty(s.t, s.listed(player))
}

func TestEraseFinishesWhereverItCrashes(t *testing.T) {
	onShelf(t, func(t *testing.T, s *shelf) {
		for range 65 {
			s.file(match(ada, bo))
		}
		s.crashing(func() error { return s.Erase(t.Context(), ada) }, func() {})
		s.assertErased(ada)
		assert.Len(t, s.holding("historypage.", ""), 3, "Bo's")
		assert.Len(t, s.holding("record.", "name of "+bo), 65)
		assert.Equal(t, "Deleted player", s.page(bo, "").Opponents[0].Name)

		s.beforeWrite = func(string) error { return errCrash }
		assert.NoError(t, s.Erase(t.Context(), ada), "a repeat has nothing to write")
	})
}

func TestEraseReachesAGameThatIsFiledAfterIt(t *testing.T) {
	onShelf(t, func(t *testing.T, s *shelf) {
		require.NoError(t, s.Erase(t.Context(), ada))
		game := match(ada, bo)
		assert.Equal(t, []string{s.file(game)}, s.listed(bo))
		s.assertErased(ada)
		assert.Equal(t, "name of "+ada, game.Record.Players["a"].Name, "the room's own copy is left alone")
	})
}

func TestEraseReachesAGameThatIsBeingFiled(t *testing.T) {
	onShelf(t, func(t *testing.T, s *shelf) {
		s.beforeWrite = func(key string) error {
			if strings.HasPrefix(key, "record.") {
				s.beforeWrite = func(string) error { return nil }
				return s.Erase(t.Context(), ada)
			}
			return nil
		}
		s.file(match(ada, bo))
		s.assertErased(ada)
	})
}

func TestEraseReachesRecordsThatAreBackfilledBeforeOrAfterIt(t *testing.T) {
	onShelf(t, func(t *testing.T, s *shelf) {
		for range 25 {
			s.fileUnindexed(match(ada, bo))
		}
		require.NoError(t, s.Erase(t.Context(), ada))
		_, err := s.Backfill(t.Context(), nil)
		require.NoError(t, err)
		s.assertErased(ada)
		require.NoError(t, s.Erase(t.Context(), bo))
		s.assertErased(bo)
		assert.Empty(t, s.holding("historypage.", ""))
	})
}
