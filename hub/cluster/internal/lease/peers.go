package lease

import (
	"context"
	"errors"
	"maps"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/cluster/internal/kv"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// forgetAfter, in renewals, outlasts a dead node's key.
const forgetAfter = 2 * int(keyLife/renewEvery)

// goodbyeTime lets the last messages of a node that has given up its lease arrive first.
const goodbyeTime = 300 * time.Millisecond

var errUnsure = errors.New("this node cannot renew its own lease")

type peer struct {
	rev       store.Rev
	heardAt   int // how many renewals this node had made by then
	socket    socket
	suspected bool
	dead      bool
	departed  bool // so that a late renewal does not bring it back
	listings  map[string]wire.Listing
}

func (l *Leases) overhear(m *nats.Msg) {
	node := m.Subject[strings.LastIndexByte(m.Subject, '.')+1:]
	rev, _ := strconv.ParseUint(m.Header.Get(nats.JSSequence), 10, 64) // 0 is ignored as old
	switch {
	case !kv.Deletes(m.Header):
		l.hear(node, m.Data, store.Rev(rev))
	case m.Header.Get(jetstream.MarkerReasonHeader) == "": // a key that has only expired says nothing: after a long outage, they all have
		time.AfterFunc(goodbyeTime, func() { l.bury(node, func(*peer) bool { return true }) })
	}
}

// Departed marks a node that has said goodbye. It is not reported as having died.
func (l *Leases) Departed(node string) {
	l.mu.Lock()
	l.peers[node] = &peer{dead: true, departed: true, heardAt: l.renewals}
	l.mu.Unlock()
	l.events.Changed()
}

// lookUp reads a lease that may have been missed.
func (l *Leases) lookUp(ctx context.Context, node string) error {
	value, rev, err := l.bucket.Get(ctx, keyPrefix+node)
	if err == nil {
		l.hear(node, value, rev)
	} else if !errors.Is(err, store.ErrNotFound) {
		return err
	}
	return nil
}

func (l *Leases) hear(node string, value []byte, rev store.Rev) {
	if node == l.self {
		return
	}
	heard := &peer{rev: rev}
	if doc, err := documents.Decode(value); err == nil { // a later format still shows that the node lives
		heard.listings, heard.socket, heard.dead = doc.Listings, doc.Socket, doc.Ended
	}
	l.mu.Lock()
	before := l.peers[node]
	fresh := before == nil || (rev > before.rev && !before.departed)
	lived := before != nil && !before.dead
	suspected := lived && before.suspected
	changed := fresh && (!lived || heard.dead || !maps.Equal(before.listings, heard.listings))
	heard.heardAt = l.renewals
	if fresh {
		l.peers[node] = heard
	}
	l.mu.Unlock()
	if fresh && lived && heard.dead {
		l.events.Died(node)
	} else if fresh && suspected {
		l.events.Suspected(node, false)
	}
	if changed {
		l.events.Changed()
	}
}

// suspect holds until the node's next renewal.
func (l *Leases) suspect(node string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if p := l.peers[node]; p != nil && !p.dead && !p.suspected {
		p.suspected = true
		l.events.Suspected(node, true) // under the lock, or it could come after the word of that renewal
	}
}

// backdate counts the silence that a node had kept before this one started, or a successor would wait
// for it all over again. It leaves each two renewals, since the silence may have been NATS's.
func (l *Leases) backdate(ctx context.Context) {
	_, now, err := l.bucket.Written(ctx, keyPrefix+l.self)
	if err != nil {
		return
	}
	for node := range l.Others() {
		rev, then, err := l.bucket.Written(ctx, keyPrefix+node)
		l.mu.Lock()
		if p := l.peers[node]; err == nil && p != nil && p.rev == rev {
			p.heardAt -= min(max(0, int(now.Sub(then)/renewEvery)), deadAfter-2)
		}
		l.mu.Unlock()
	}
}

// judge suspects the nodes that have missed a renewal and do not answer, and buries those that have been silent for too long.
func (l *Leases) judge(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, renewEvery/2)
	defer cancel()
	silent := func(p *peer) bool { return l.renewals-p.heardAt >= deadAfter }
	var overdue []string
	l.mu.Lock()
	for node, p := range l.peers {
		switch {
		case !p.dead && silent(p):
			overdue = append(overdue, node)
		case p.dead && l.renewals-p.heardAt >= forgetAfter:
			delete(l.peers, node)
		case !p.dead && !p.suspected && l.renewals-p.heardAt >= suspectAfter:
			l.renewer.Go(func(ctx context.Context) {
				if err := l.probe(ctx, node); errors.Is(err, context.DeadlineExceeded) || errors.Is(err, nats.ErrNoResponders) {
					l.suspect(node)
				}
			})
		}
	}
	l.mu.Unlock()
	for _, node := range overdue {
		if err := l.lookUp(ctx, node); err == nil {
			l.bury(node, silent)
		}
	}
}

// bury marks a node as dead if gone, which runs under the lock, says so.
func (l *Leases) bury(node string, gone func(*peer) bool) {
	l.mu.Lock()
	p := l.peers[node]
	died := p != nil && gone(p) && !p.dead
	if died {
		p.dead = true
	}
	l.mu.Unlock()
	if died {
		l.events.Died(node)
		l.events.Changed()
	}
}

// Vacant reports whether a room with this owner may be taken over.
func (l *Leases) Vacant(ctx context.Context, owner string) (bool, error) {
	if l.Alive(owner) {
		return false, nil
	}
	if l.Tenure() == 0 {
		return false, errUnsure
	}
	if owner == "" || l.hasDeparted(owner) {
		return true, nil
	}
	err := l.lookUp(ctx, owner) // it may have started, or come back, a moment ago
	return !l.Alive(owner), err
}

func (l *Leases) hasDeparted(node string) bool {
	l.mu.RLock()
	defer l.mu.RUnlock()
	p := l.peers[node]
	return p != nil && p.departed
}

// Alive reports whether a node holds a lease, as far as this one has heard.
func (l *Leases) Alive(node string) bool {
	l.mu.RLock()
	defer l.mu.RUnlock()
	p := l.peers[node]
	return node == l.self || (p != nil && !p.dead)
}

// Live returns the nodes that are alive, this one too.
func (l *Leases) Live() map[string]bool {
	l.mu.RLock()
	defer l.mu.RUnlock()
	live := map[string]bool{l.self: true}
	for node, p := range l.peers {
		if !p.dead {
			live[node] = true
		}
	}
	return live
}

// Others is Live without this node.
func (l *Leases) Others() map[string]bool {
	live := l.Live()
	delete(live, l.self)
	return live
}

// Share sends listings with each later renewal, and returns them together with those of the other live nodes.
func (l *Leases) Share(listings map[string]wire.Listing) map[string]wire.Listing {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.listings = listings
	all := map[string]wire.Listing{}
	for _, p := range l.peers {
		if !p.dead {
			maps.Copy(all, p.listings)
		}
	}
	maps.Copy(all, listings)
	return all
}
