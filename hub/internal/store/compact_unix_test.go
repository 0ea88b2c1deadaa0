//go:build unix

package store_test

import (
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAServerThatWaitsForACompactionOpensTheNewFile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, replacement := newMirror(t), filled(t, "new")
		time.AfterFunc(time.Second/2, func() {
			assert.NoError(t, os.Rename(replacement, m.path())) // before the lock goes, as in Compact
			assert.NoError(t, m.Close())
		})
		_, _, err := open(t, m.dir).Get(t.Context(), "new")
		assert.NoError(t, err)
	})
}
