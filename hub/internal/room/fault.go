package room

import (
	"fmt"
	"runtime/debug"
	"time"

	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// contained runs code that calls into a game, and returns its panic as an error.
func contained(run func()) (err error) {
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

// setAside closes a room whose game has panicked. Its last good snapshot stays in the store.
func (r *Room) setAside(cause error, now time.Time) {
	r.env.Log.Error("a game was set aside", "room", r.id, "game", r.table.Game, "error", cause)
	r.closed = store.ErrNotFound
	r.dismiss(now)
	r.dirty, r.saveAt = true, now
}

// dismiss sends everybody away from a closed room, which retires as soon as it has nothing to save.
func (r *Room) dismiss(now time.Time) {
	for i := range r.seats {
		r.seats[i].audience.Dismiss()
	}
	r.crowd.Dismiss()
	r.list(Listing{})
	r.current.Finish(false, r.closed)
	r.refuseWaiting()
	r.releaseRecords(r.unfiled)
	r.unfiled, r.idleAt = nil, now
}

// markSetAside is the save of a room that was set aside.
func (r *Room) markSetAside() error {
	doc, _, err := documents.Update(r.env.Context, r.env.Store, r.id, r.overwrite(func(doc *document) {
		doc.SetAside, doc.Saved = true, time.Now()
		doc.Epoch++
	}))
	if err == nil {
		r.env.Announce(r.id, doc.Summary)
	}
	return err
}
