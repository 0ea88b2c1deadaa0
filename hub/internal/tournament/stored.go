package tournament

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/throwdown-games/throwdown/hub/internal/backend"
	room "github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/tournament/core"
)

// codeKept is how long after the end a code still leads to the standings.
const codeKept = 24 * time.Hour

var documents = store.Kind[core.Document]{Name: "tournament", Version: 1}

// Claim implements [registry.Kind].
func (s *Service) Claim(id string, vacant func(owner string) (bool, error)) (placed backend.Placement, err error) {
	_, _, err = documents.Update(s.Background.Context(), s.Store, id, func(doc *core.Document) (err error) {
		if doc.Game == "" {
			return store.ErrNotFound
		}
		placed.Owner = doc.Owner
		placed.Claimed, err = vacant(doc.Owner)
		if err != nil || !placed.Claimed {
			return cmp.Or(err, store.ErrUnchanged)
		}
		placed.Owner = s.Lease.Node()
		doc.Ownership = room.Ownership{Owner: placed.Owner, Term: doc.Term + 1}
		return nil
	})
	if err != nil {
		return backend.Placement{}, err
	}
	return placed, nil
}

// put saves a tournament that was last seen at rev. It returns [room.ErrMoved] if it has another owner.
func (s *Service) put(ctx context.Context, id string, doc *core.Document, rev store.Rev) (store.Rev, error) {
	rev, err := documents.Put(ctx, s.Store, id, doc, rev)
	if !errors.Is(err, store.ErrConflict) {
		return rev, err
	}
	// An earlier write that seemed to fail may have gone through.
	_, rev, err = documents.Update(ctx, s.Store, id, func(stored *core.Document) error {
		if stored.Ownership != doc.Ownership {
			return room.ErrMoved
		}
		*stored = *doc
		return nil
	})
	return rev, err
}

// Sweep deletes the tournaments that ended more than the retention time ago, and old codes. It returns how many.
func (s *Service) Sweep(ctx context.Context, pass store.Pass, retention time.Duration) (int, error) {
	tournaments, tournamentsErr := documents.Sweep(ctx, s.Store, pass, retention, func(_ string, doc *core.Document) bool {
		return pass.Now.Sub(doc.Summary().OverBy) > retention
	})
	kept := min(codeKept, retention)
	freed, codesErr := codes.Sweep(ctx, s.Store, pass, kept, func(_ string, c *code) bool {
		doc, _, err := documents.Get(ctx, s.Store, c.Tournament)
		return errors.Is(err, store.ErrNotFound) || (err == nil && pass.Now.Sub(doc.Summary().OverBy) > kept)
	})
	return tournaments + freed, errors.Join(tournamentsErr, codesErr)
}

// Check is the [store.Checker] of tournaments and their codes.
func Check(ctx context.Context, s store.Store, key string) error {
	return errors.Join(documents.Check(ctx, s, key), codes.Check(ctx, s, key))
}
