package core

import (
	"errors"
	"time"

	room "github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/when"
)

const (
	// saveGap makes a crowd's requests share writes, since each write is the whole field.
	saveGap = 50 * time.Millisecond
	// retryAfter is the pause after a failed save or check.
	retryAfter = time.Second
)

// saves is a tournament's dealings with the store.
type saves struct {
	saveAt, notBefore time.Time
	askers            []Request // whose changes are in the draft alone
	saving            *attempt
}

// attempt is the save that is under way.
type attempt struct {
	document *Document
	askers   []Request
}

func (t *Tournament) saveBy(at time.Time) { t.saveAt = when.Earliest(t.saveAt, at) }

func (t *Tournament) nextSave() time.Time { return when.Latest(t.saveAt, t.notBefore) }

func (t *Tournament) startSave() {
	if t.saving != nil || t.saveAt.IsZero() || !when.Due(t.nextSave(), t.now) {
		return
	}
	t.saving = &attempt{t.draft.clone(), t.askers}
	t.out.Save, t.askers, t.saveAt, t.notBefore = t.saving.document, nil, time.Time{}, t.now.Add(saveGap)
}

func (t *Tournament) finishSave(err error) {
	done := t.saving
	t.saving = nil
	if err == nil {
		t.adopt(t.saved, done.document)
		t.confirm(done.askers)
		return
	}
	t.refuse(done.askers, err)
	if errors.Is(err, room.ErrMoved) {
		t.close(err)
		t.out.Dismiss = true
		return
	}
	// The draft is dropped, and what was last shown is written again, since the save may have gone through.
	t.refuse(t.askers, err)
	t.draft, t.askers, t.saveAt, t.notBefore = t.saved.clone(), nil, t.now, t.now.Add(retryAfter)
	t.recheckAll(t.notBefore)
}

// adopt does all that follows from a document's being in the store.
func (t *Tournament) adopt(before, saved *Document) {
	t.saved = saved
	news := Announcement{Summary: saved.Summary(), Host: saved.Host}
	moved := saved.Status != before.Status
	if moved {
		news.Players = append(news.Players, saved.Host)
	}
	for i, e := range saved.Entrants {
		isNew := i >= len(before.Entrants)
		if isNew && !e.Removed {
			t.out.Entered = append(t.out.Entered, e.Player)
		}
		switch {
		case e.Player == saved.Host:
		case e.Removed && (isNew || !before.Entrants[i].Removed):
			news.Removed = append(news.Removed, e.Player)
		case !e.Removed && moved:
			news.Players = append(news.Players, e.Player)
		}
	}
	if len(news.Players)+len(news.Removed) > 0 {
		t.out.Announce = &news
	}
	t.followMatches()
	t.redraw()
}

// close refuses the requests that wait, and all that follow. Whoever loads the tournament next reads its matches' results again.
func (t *Tournament) close(refusal error) {
	t.refuse(t.askers, refusal)
	t.refusal, t.askers = refusal, nil
}

func (t *Tournament) refuse(askers []Request, err error) {
	for _, q := range askers {
		t.answer(q, err)
	}
}
