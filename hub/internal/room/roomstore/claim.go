package roomstore

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/throwdown-games/throwdown/hub/internal/backend"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// claimKept is how long a claimed room waits for its load, which nobody may ask for.
const claimKept = 5 * time.Second

// Claims takes rooms for a node, and keeps what it wrote for the load that follows. The zero value is ready.
type Claims struct {
	pending sync.Map // a room's id to its *atomic.Pointer[claim], which is nil until the write is answered
}

type claim struct {
	doc    *core.Document
	rev    store.Rev
	tenure uint64
}

// Claim finds a room. If vacant says so of its owner, it first makes the lease's node the owner.
func (c *Claims) Claim(ctx context.Context, s store.Store, games Games, id string, lease backend.Lease, vacant func(owner string) (bool, error)) (placed backend.Placement, _ error) {
	// The slot comes before the write, so that a load which overtakes the answer leaves no stale copy for the next.
	slot, tenure := new(atomic.Pointer[claim]), lease.Tenure()
	c.pending.Store(id, slot)
	forget := func() { c.pending.CompareAndDelete(id, slot) }
	doc, rev, err := documents.Update(ctx, s, id, func(doc *core.Document) (err error) {
		if doc.Game == "" || doc.SetAside {
			return store.ErrNotFound
		}
		placed.Claimed, err = vacant(doc.Owner)
		if err != nil {
			return err
		} else if !placed.Claimed {
			return store.ErrUnchanged
		}
		doc.Ownership = core.Ownership{Owner: lease.Node(), Term: doc.Term + 1}
		_, err = games.Rules(doc.Game, doc.RulesVersion) // or it would keep the room from a node that can run it
		return err
	})
	if err != nil {
		forget()
		return backend.Placement{}, err
	}
	placed.Owner = doc.Owner
	if !doc.Hosted {
		for _, seat := range doc.Seats {
			placed.Players = append(placed.Players, seat.Player)
		}
	}
	if placed.Claimed {
		slot.Store(&claim{doc, rev, tenure})
		time.AfterFunc(claimKept, forget)
	} else {
		forget()
	}
	return placed, nil
}

// Load is [Get], but the first after a claim reads nothing, unless the node's lease has lapsed in between.
func (c *Claims) Load(ctx context.Context, s store.Store, id string, tenure uint64) (*core.Document, store.Rev, error) {
	if slot, found := c.pending.LoadAndDelete(id); found {
		if kept := slot.(*atomic.Pointer[claim]).Swap(nil); kept != nil && kept.tenure == tenure {
			return kept.doc, kept.rev, nil
		}
	}
	return Get(ctx, s, id)
}
