// Package delivery hands each result to the host at least once.
//
// A room notes a result here before it saves it, so no crash can leave a result without its note. A note may be of a
// result that never stood, because that save failed, so one that is found in the store is first put to its room.
package delivery

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/hub/internal/backend"
	"github.com/throwdown-games/throwdown/hub/internal/players"
	"github.com/throwdown-games/throwdown/hub/internal/record"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
)

// attemptTime is how long the host has for one result.
const attemptTime = 30 * time.Second

// note is a result that the host has yet to take, under its record's id.
type note struct {
	Room   string `json:"room"`
	Number int    `json:"number"`
	// Result is set once it is known to stand. It makes every attempt the same, and outlasts the record.
	Result *Result `json:"result,omitempty"`
	// Node is seeing to it, and others leave it alone Until then, unless it dies.
	Node  string    `json:"node,omitempty"`
	Until time.Time `json:"until"`
}

var notes = store.Kind[note]{Name: "delivery", Version: 1}

// Check is the [store.Checker] of results that wait.
func Check(ctx context.Context, s store.Store, key string) error { return notes.Check(ctx, s, key) }

// Env is what a [Service] works with.
type Env struct {
	Store   store.Store
	Lease   backend.Lease
	Archive *record.Archive
	Players *players.Service
	Topics  *topic.Kinds
	Log     *slog.Logger
	// Deliver is the host's.
	Deliver func(context.Context, Result) error
}

// Service takes notes from the first, and delivers once Start has been called. Its methods that take a context wait for the store.
type Service struct {
	Env
	schedule
}

// New returns a service that is ready for rooms to end their games.
func New(env Env) *Service {
	s := &Service{Env: env}
	s.waiting, s.warning.Interval = map[string]*entry{}, time.Minute
	s.wake[filling], s.wake[handing], s.rescan = make(chan struct{}, 1), make(chan struct{}, 1), make(chan struct{}, 1)
	return s
}

// Note must succeed before a room saves the end of a game. It is safe to repeat.
func (s *Service) Note(ctx context.Context, room string, game *core.Finished) error {
	n := &note{Room: room, Number: game.Number, Node: s.Lease.Node(), Until: time.Now().Add(store.Timeout)}
	if _, err := notes.Put(ctx, s.Store, game.ID, n, 0); !errors.Is(err, store.ErrConflict) {
		return err
	}
	return nil
}

// errNotYet is no failure: the result is another node's to deliver, or its room has not saved it.
var errNotYet = errors.New("not to be delivered here yet")

func (s *Service) isAnothers(n *note) bool {
	return n.Node != s.Lease.Node() && time.Now().Before(n.Until) && slices.Contains(s.Lease.Peers(), n.Node)
}

// fill copies a result into its note, or deletes the note of one that never stood. Saved says that it is known to stand.
func (s *Service) fill(ctx context.Context, id string, saved bool) error {
	n, rev, err := notes.Get(ctx, s.Store, id)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return nil
	case err != nil || n.Result != nil:
		return err
	case s.isAnothers(n):
		return errNotYet
	}
	n.Result, err = s.confirm(ctx, id, n, saved)
	if errors.Is(err, errNeverStood) {
		return notes.Delete(ctx, s.Store, id, rev)
	} else if err != nil {
		return err
	}
	n.Node, n.Until = s.Lease.Node(), time.Now().Add(store.Timeout)
	_, err = notes.Put(ctx, s.Store, id, n, rev)
	return err
}

// hand gives the host the result in a note that has been filled.
func (s *Service) hand(ctx context.Context, id string) error {
	n, rev, err := notes.Get(ctx, s.Store, id)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return nil
	case err != nil:
		return err
	case n.Result == nil: // the note was deleted and made again, and is its room's or the next scan's to add
		return nil
	case s.isAnothers(n):
		return errNotYet
	}
	n.Node, n.Until = s.Lease.Node(), time.Now().Add(attemptTime)
	rev, err = notes.Put(ctx, s.Store, id, n, rev)
	if err == nil {
		err = s.call(ctx, *n.Result)
	}
	if err != nil {
		return err
	}
	return notes.Delete(context.WithoutCancel(ctx), s.Store, id, rev) // or a shutdown would repeat it for nothing
}

func (s *Service) call(ctx context.Context, result Result) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the host's function panicked: %v\n%s", cause, debug.Stack())
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, attemptTime)
	defer cancel()
	return s.Deliver(ctx, result)
}
