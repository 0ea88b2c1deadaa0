package room

import (
	"encoding/json"
	"errors"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/record"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// retryAfter is the pause after a failed save.
const retryAfter = time.Second

// saver is a room's dealings with the store. One save is under way at a time.
type saver struct {
	rev       store.Rev
	saving    *save
	dirty     bool      // the table is not what the store has
	saveAt    time.Time // when to save a dirty table; zero if it can wait for a change that matters
	unfiled   []*record.Finished
	announced int // the epoch that the players' lists were last given
	stopping  bool
}

// save is one write of a room. It runs beside the loop, and comes back through the inbox.
type save struct {
	doc     document
	records []*record.Finished
	rev     store.Rev
	err     error
	tenure  uint64
	behind  time.Time // when a running game changed, if nobody waits for this save

	next    *table   // to show once saved, in a game without ticks
	request *Request // that made next
	inGame  bool
}

func (r *Room) saveSoon(now time.Time) {
	r.dirty, r.saveAt = true, loop.Earliest(r.saveAt, now)
}

func (r *Room) saveIfDue(now time.Time) {
	if r.saving != nil || !loop.Due(r.saveAt, now) {
		return
	}
	if errors.Is(r.closed, store.ErrNotFound) {
		r.beginSave(&save{}, func(*save) error { return r.markSetAside() })
		return
	}
	s := &save{doc: r.table.snapshot(now), records: r.unfiled}
	// A save that has waited for another goes at once, or their delays would add up.
	if r.tick > 0 && r.closed == nil && r.status() == wire.Playing && len(r.unfiled) == 0 && !r.saveAt.Before(now) {
		s.behind = now
	}
	r.beginSave(s, r.write)
}

func (r *Room) saveThenShow(s *save, justEnded bool, now time.Time) {
	s.doc = s.next.snapshot(now)
	s.next.Snapshot = s.doc.Snapshot
	if justEnded {
		s.records = append(s.records, r.finished(s.next))
	}
	r.beginSave(s, r.write)
}

func (r *Room) beginSave(s *save, write func(*save) error) {
	s.rev, s.tenure = r.rev, r.env.tenure()
	r.saving, r.dirty, r.saveAt = s, false, time.Time{}
	go func() {
		s.err = write(s)
		r.inbox.Post(s)
	}()
}

// write files the records first, so that a room never names one that is missing.
func (r *Room) write(s *save) error {
	ctx := r.env.Context
	if !s.behind.IsZero() {
		ctx = store.Unhurried(ctx, s.behind)
	}
	for _, finished := range s.records {
		if err := r.env.Archive.File(ctx, finished); err != nil {
			return err
		}
	}
	rev, err := documents.Put(ctx, r.env.Store, r.id, &s.doc, s.rev)
	if errors.Is(err, store.ErrConflict) {
		// Unless the room has a new owner, an earlier write that seemed to fail went through. What watchers saw is what counts.
		_, rev, err = documents.Update(ctx, r.env.Store, r.id, r.overwrite(func(doc *document) { *doc = s.doc }))
	}
	if err == nil {
		s.rev = rev
	}
	return err
}

func (r *Room) saved(s *save, now time.Time) {
	r.saving, r.rev, r.current = nil, s.rev, s.request
	switch {
	case errors.Is(s.err, ErrMoved):
		if r.closed == nil {
			r.env.Log.Info("another node has taken over a room", "room", r.id)
		}
		r.vacate(now)
	case s.err != nil:
		r.saveFailed(s, now)
	case errors.Is(r.closed, store.ErrNotFound):
		r.releaseRecords(s.records)
		s.request.Finish(false, r.closed)
	default:
		r.announce(s.doc.Summary)
		r.releaseRecords(s.records)
		for _, game := range s.records {
			r.env.Report(r.id, game)
		}
		if s.next == nil {
			r.unfiled = r.unfiled[len(s.records):]
		} else {
			r.adopt(s, now)
		}
		if r.proven = s.tenure; s.doc.Ownership != r.loaded {
			r.vacate(now)
		}
	}
	r.checkTenure(now)
	r.keepTime(now)
	for r.saving == nil && len(r.waiting) > 0 {
		request := r.waiting[0]
		r.waiting = r.waiting[1:]
		r.serve(request, now)
	}
}

func (r *Room) saveFailed(s *save, now time.Time) {
	r.env.Log.Debug("cannot save a room", "room", r.id, "error", s.err)
	s.request.Finish(false, s.err)
	if s.next != nil && s.next.Epoch > r.table.Epoch {
		r.table.Epoch = s.next.Epoch + 1 // the write may have gone through, and reached the players' lists
	}
	if r.env.Lease != nil && r.closed == nil { // in a cluster, nobody can come back while the store is down
		for i := range r.seats {
			r.seats[i].forfeitAt = time.Time{}
		}
		r.showAll(nil, now)
	}
	r.dirty, r.saveAt = true, now.Add(retryAfter) // last, since showing may ask for a save at once
	if r.stopping {
		r.env.Log.Error("a room's last changes were not saved", "room", r.id, "error", s.err)
	}
}

// adopt shows a table that has been saved.
func (r *Room) adopt(s *save, now time.Time) {
	for i, seat := range r.table.Seats {
		s.next.Seats[i].Came = seat.Came // it may have changed during the save
	}
	r.table = s.next
	r.showChange(s.request, s.inGame, now)
}

func (r *Room) announce(room Summary) {
	if !room.Solo() && room.Epoch > r.announced {
		r.announced = room.Epoch
		r.env.Announce(r.id, room)
	}
}

func (r *Room) finished(t *table) *record.Finished {
	players := map[engine.Seat]engine.Player{}
	for i, seat := range t.Seats {
		players[engine.SeatAt(i)] = engine.Player{ID: seat.Player, Name: r.seats[i].name}
	}
	return &record.Finished{ID: t.Record, Journal: t.Journal, Ended: t.Ended, Record: engine.Record{
		Version: engine.RecordVersion, Game: t.Game, RulesVersion: t.RulesVersion, Players: players, Options: t.Options, Seed: t.Seed,
		Result: engine.Outcome{Winner: t.session().Result().Winner, State: must(json.Marshal(t.session().View(engine.Spectator)))},
	}}
}

func (r *Room) releaseRecords(records []*record.Finished) {
	for _, finished := range records {
		r.env.Archive.Release(finished.ID)
	}
}
