package room

import (
	"context"
	"errors"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// ErrMoved answers a request that had no effect, because this node is not the room's owner or is not sure that it is.
var ErrMoved = errors.New("the room is not run here")

var errHeld = wire.ErrUnavailable.Errorf("This server has lost touch with its store, and has paused its games. Try again in a moment.")

// Ownership says which node of a cluster may write a room. On one machine it stays zero.
type Ownership struct {
	Owner string `json:"owner,omitempty"`
	// Term rises with each change of owner, so that a node that gets a room back cannot write from its old copy.
	Term int `json:"term,omitempty"`
}

// Lease is a node's standing in its cluster.
type Lease interface {
	// Node is the name under which this node owns rooms.
	Node() string
	// Tenure is 0 while others may take this node for dead, and has a new value after each such lapse.
	Tenure() uint64
}

// Locate returns a room's owner and seats. If vacant says so of the owner, it first makes this node the owner.
func Locate(ctx context.Context, env *Env, id string, vacant func(owner string) (bool, error)) (owner string, room Summary, claimed bool, err error) {
	doc, _, err := documents.Update(ctx, env.Store, id, func(doc *document) (err error) {
		if doc.Game == "" || doc.SetAside {
			return store.ErrNotFound
		}
		if claimed, err = vacant(doc.Owner); err != nil {
			return err
		} else if !claimed {
			return store.ErrUnchanged
		}
		doc.Ownership = Ownership{env.Lease.Node(), doc.Term + 1}
		_, err = env.game(doc) // or it would keep the room from a node that can run it
		return err
	})
	if err != nil {
		return "", Summary{}, false, err
	}
	return doc.Owner, doc.Summary, claimed, nil
}

// tenancy is a room's dealings with its node's lease. A room is held from a lapse until a
// write has shown that it is still this node's: its clocks stand, and it takes no requests.
type tenancy struct {
	loaded  Ownership
	proven  uint64 // the tenure in which the room was loaded or last written
	proving uint64 // the tenure for which a write has been asked
	held    bool
}

func (e *Env) tenure() uint64 {
	if e.Lease == nil {
		return 1
	}
	return e.Lease.Tenure()
}

// Recheck tells the room that its node's tenure has changed.
func (r *Room) Recheck() { r.inbox.Post(alarmRang{}) }

// checkTenure comes before every message, since a node that was frozen has been told nothing yet.
func (r *Room) checkTenure(now time.Time) {
	if r.env.Lease == nil || r.closed != nil {
		return
	}
	tenure := r.env.tenure()
	held := tenure == 0 || tenure != r.proven
	if held && tenure != r.proving {
		r.proving = tenure
		r.saveSoon(now)
	}
	if held != r.held {
		r.held = held
		r.showAll(nil, now)
	}
}

// Verify has the room find out, by a write, whether another node has taken it.
func (r *Room) Verify() { r.inbox.Post(doubted{}) }

// handOver freezes the game and writes it in another node's name.
func (r *Room) handOver(request *Request, now time.Time) {
	r.table.Ownership = Ownership{request.Successor, r.loaded.Term + 1}
	r.closed = ErrMoved
	r.saveSoon(now)
	request.Finish(false, nil)
}

// vacate ends a room that is another node's now. Its watchers look for it again.
func (r *Room) vacate(now time.Time) {
	r.closed = ErrMoved
	r.dismiss(now)
	r.dirty, r.saveAt = false, time.Time{}
}

// overwrite is a change for a room's stored document that only its owner can make.
func (r *Room) overwrite(change func(*document)) func(*document) error {
	return func(doc *document) error {
		if doc.Ownership != r.loaded {
			return ErrMoved
		}
		change(doc)
		return nil
	}
}
