package when_test

import (
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/hub/internal/when"
)

// afterSleep is a time as read once the machine has slept: only its wall clock has moved. Package time cannot make one.
func afterSleep(before time.Time, slept time.Duration) time.Time {
	after := before.Add(slept)
	*(*int64)(reflect.ValueOf(&after).Elem().FieldByName("ext").Addr().UnsafePointer()) -= int64(slept)
	return after
}

func TestATimeThatPassedWhileTheMachineSleptIsDue(t *testing.T) {
	before := time.Now()
	now := afterSleep(before, time.Hour)
	require.False(t, when.Due(before.Add(time.Minute), now))

	assert.True(t, when.DueAfterSleep(before.Add(time.Minute), now))
	assert.False(t, when.DueAfterSleep(before.Add(2*time.Hour), now))
	assert.False(t, when.DueAfterSleep(time.Time{}, now))
}
