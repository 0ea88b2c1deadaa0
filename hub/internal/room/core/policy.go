package core

import (
	"time"

	"github.com/throwdown-games/throwdown/engine"
)

// Durability is which changes are saved before they are shown.
type Durability int8

// The kinds of durability.
const (
	SaveFirst       Durability = iota // all: a game of turns
	SaveResultFirst                   // all but play in mid-game: a match that cannot wait for the disk
	ShowFirst                         // none: nobody else has seen a result that a crash could take back
)

// savesFirst reports whether a change waits for the store. While saves are behind, all that matter do, so the game slows down.
func (d Durability) savesFirst(effect engine.Effect, midGame, behind bool) bool {
	return d == SaveFirst || (d == SaveResultFirst && !midGame) || (behind && effect == engine.Changed)
}

// Publishing is when a move is shown.
type Publishing int8

// The kinds of publishing.
const (
	AtOnce   Publishing = iota
	PerFrame            // with the next tick
)

// Policy is all that a room needs to know of the kind of game that it runs.
type Policy struct {
	Tick       time.Duration
	Durability Durability
	// SaveEvery, if set, is how often a running game is saved, whatever its changes say of themselves.
	SaveEvery  time.Duration
	Absence    engine.Absence // never Usual
	Publishing Publishing
	Batch      time.Duration
	SharedView bool
	// Recorded is false for a game that never ends.
	Recorded bool
}

// PolicyOf returns the policy for a game that is played alone, or as a match.
func PolicyOf(info engine.Info, solo bool) Policy {
	policy := Policy{Tick: info.Tick, Absence: engine.Wait, Batch: info.Batch, SharedView: info.SharedView, Recorded: !solo || !info.Endless}
	switch {
	case info.Tick > 0 && solo:
		policy.Durability, policy.Absence = ShowFirst, engine.Pause
	case info.Tick > 0:
		policy.Durability, policy.Absence = SaveResultFirst, engine.Pause
	}
	if info.Absence != engine.Usual && !solo {
		policy.Absence = info.Absence
	}
	if info.PerFrame {
		policy.Publishing, policy.SaveEvery = PerFrame, time.Second
	}
	return policy
}

// NeedsLiveLink reports whether a player is harmed while their connection is dead but counts as present.
func (p Policy) NeedsLiveLink() bool { return p.Tick > 0 }

// runsOn reports whether the game moves on by itself without a player, so that they need warning before it resumes.
func (p Policy) runsOn() bool { return p.Tick > 0 && p.Absence != engine.Pause }

// gathersFirst reports whether the game has waited for its players by the time that it is playing.
func (p Policy) gathersFirst() bool { return p.Absence == engine.Pause || p.runsOn() }

// forfeits reports whether a player who is away loses in the end. One who has yet
// to come to a game of turns does not, since that holds up only those who choose to stay.
func (p Policy) forfeits(state SeatState) bool {
	if p.Absence != engine.Wait && p.Absence != engine.Pause {
		return false
	}
	return state == Seated || (state == Expected && (p.Tick > 0 || p.Absence == engine.Pause))
}

// botDelay is how long a bot waits before its first move. In a game of turns that lets a player reload before one takes over.
func (p Policy) botDelay(standsIn bool) time.Duration {
	switch {
	case p.Tick > 0:
		return min(p.Tick, time.Second/2)
	case standsIn:
		return 5 * time.Second
	}
	return time.Second / 2
}
