// Package core is what a room decides. It is a pure state machine: [Room.Step] takes an event and
// the time, and gives the effects that its driver must carry out. One seed gives one run.
package core

import (
	"fmt"
	"io"
	"math/rand/v2"
	"runtime/debug"
	"time"
)

// Config is what all rooms share.
type Config struct {
	// Grace is how long a player may be away.
	Grace time.Duration
	// Random gives seeds and ids.
	Random io.Reader
}

// Room is one room. Its first event must be [Loaded].
type Room struct {
	config  *Config
	mode    Mode
	refusal error // the answer to every request, once the room is closed

	game    game      // as its watchers know it
	draft   *draft    // a change that is shown once it is saved
	waiting []Request // in order; the first is being served, or waits for the draft

	seats      []*presence // in the order of the game's; nil once everybody has been sent away
	newcomer   string      // the name of the last to join
	botRandom  *rand.Rand
	spectators spectators
	clocks
	saves
	views

	// These belong to the step under way.
	now time.Time
	out *Effects
}

// New returns a room that has yet to be loaded.
func New(config *Config) *Room { return &Room{config: config, mode: Serving} }

// Step applies one event. It overwrites effects and reuses their buffers, so that a room at rest keeps none.
func (r *Room) Step(event Event, now time.Time, effects *Effects) {
	r.now, r.out = now, effects
	r.out.reset()
	err := contain(func() {
		r.noticeStall()
		r.handle(event)
		r.setClocks()
		r.publish()
		r.startSave()
	})
	if err != nil {
		r.setAside(err)
		r.startSave()
	}
	r.rest()
	r.out.Unsaved = r.oldestUnsaved()
	r.out = nil
}

func (r *Room) handle(event Event) {
	switch e := event.(type) {
	case Loaded:
		r.load(e)
	case Request:
		r.receive(e)
	case Wake:
		r.wake()
	case Saved:
		r.saved(e.Err)
	case Lease:
		r.tenure = e.Tenure
		r.checkOwnership()
	case Pressure:
		r.behind = e.Behind
	case Renamed:
		r.rename(e.Player, e.Name)
	}
}

func (r *Room) load(e Loaded) {
	if e.Err != nil {
		r.close(e.Err)
		return
	}
	r.game = e.Game.game
	r.owner, r.tenure, r.confirmed = r.game.Ownership, e.Tenure, e.Tenure
	r.seats = []*presence{}
	r.reseat(func(player string) string { return e.Names[player] })
	r.holdIfUnsure()
	r.announce(r.game.Summary) // in case a crash came between the room's save and its players'
}

// contain runs code that calls into a game, and returns its panic as an error.
func contain(run func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the game panicked: %v\n%s", cause, debug.Stack())
		}
	}()
	run()
	return nil
}

// must treats a game whose state or view cannot be encoded like one that panics.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
