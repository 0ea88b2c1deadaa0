package tui

import (
	"slices"
	"time"
)

const (
	// busyTime is how long after their last key a player counts as typing or playing.
	busyTime = 5 * time.Second
	// pauseTime is the pause that shows that a player has noticed a new screen.
	pauseTime = time.Second
)

// finalKeys choose something or move on, so no input is under way after them.
var finalKeys = []string{"enter", "space", "tab", "esc", "y", "c"}

// typing is the run of keys that is under way. It keeps them from a screen that they were not meant for:
// k moves up in the lobby, and picks Spock in a match.
type typing struct {
	last        time.Time
	interrupted bool
}

// interrupt notes that a screen has opened by itself.
func (t *typing) interrupt(now time.Time) {
	if now.Sub(t.last) < busyTime {
		*t = typing{last: now, interrupted: true}
	}
}

// press notes a key, and reports whether it belongs to a run that was interrupted and has yet to pause.
func (t *typing) press(key string, now time.Time) (stray bool) {
	stray = t.interrupted && now.Sub(t.last) < pauseTime && key != "esc" && key != "tab"
	*t = typing{last: now, interrupted: stray}
	if !stray && slices.Contains(finalKeys, key) {
		*t = typing{}
	}
	return stray
}
