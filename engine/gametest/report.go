package gametest

import (
	"fmt"
	"time"
)

// Report is what a game cost in the games that a [Suite] played.
type Report struct {
	// PatchBytes is the mean size of a patch to the game's own view, without events or the room's fields.
	PatchBytes int
	// LargestPatch shows what is resent when most changes.
	LargestPatch string
	// TickTime is the mean time that the rules took over a tick, and SlowestTick the longest. Both are 0 if it has none.
	TickTime, SlowestTick time.Duration
}

// String returns the figures as a sentence, for a test's log.
func (r Report) String() string {
	text := fmt.Sprintf("a patch has %d bytes on average and %d at most", r.PatchBytes, len(r.LargestPatch))
	if r.SlowestTick > 0 {
		text += fmt.Sprintf("; a tick takes %v on average and %v at most", r.TickTime, r.SlowestTick)
	}
	return text
}

// tally is what the trials have seen so far.
type tally struct {
	moves, botMoves, secrets int

	patches, patchBytes   int
	largestPatch          []byte
	ticks                 int
	tickTime, slowestTick time.Duration
}

func (t *tally) addPatches(patches [][]byte) {
	for _, patch := range patches {
		t.patches, t.patchBytes = t.patches+1, t.patchBytes+len(patch)
		if len(patch) > len(t.largestPatch) {
			t.largestPatch = patch
		}
	}
}

func (t *tally) addTick(took time.Duration) {
	t.ticks, t.tickTime, t.slowestTick = t.ticks+1, t.tickTime+took, max(t.slowestTick, took)
}

func (t *tally) report() Report {
	return Report{t.patchBytes / max(t.patches, 1), string(t.largestPatch), t.tickTime / time.Duration(max(t.ticks, 1)), t.slowestTick}
}
