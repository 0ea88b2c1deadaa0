// Package tournament makes and finds tournaments, and drives those that are in memory. What they decide is for package core.
package tournament

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/backend"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/matchmaking"
	"github.com/throwdown-games/throwdown/hub/internal/players"
	"github.com/throwdown-games/throwdown/hub/internal/room/roomstore"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
	"github.com/throwdown-games/throwdown/hub/internal/tournament/core"
	"github.com/throwdown-games/throwdown/hub/internal/when"
)

// idPrefix makes a tournament's id one letter longer than a room's.
const idPrefix = "T"

// IsID reports whether an id has the form of a tournament's.
func IsID(id string) bool {
	rest, found := strings.CutPrefix(id, idPrefix)
	return found && len(rest) == ids.Length && ids.Valid(rest)
}

// Service is all tournaments. Its methods that take a context wait, so no loop may call them.
type Service struct {
	Store       store.Store
	Games       roomstore.Games
	Lease       backend.Lease
	Players     *players.Service
	Matchmaking *matchmaking.Service
	Topics      *topic.Kinds
	Background  *loop.Group
	Pool        *loop.Pool
	Log         *slog.Logger

	guesses guesses

	listing sync.Mutex
	ended   map[string]bool // those that Running need not read again
}

// Host makes a tournament, and puts it on its host's list.
func (s *Service) Host(ctx context.Context, plan core.Plan) (id, code string, err error) {
	doc, err := plan.Document(time.Now())
	if err == nil {
		err = s.Players.Policy().CheckText(doc.Title)
	}
	if err != nil {
		return "", "", err
	}
	id = idPrefix + ids.New()
	err = s.Players.HostTournament(ctx, plan.Host, id, func() (_ core.Summary, err error) {
		doc.Code, err = s.reserveCode(ctx, id)
		if err == nil {
			_, err = documents.Put(ctx, s.Store, id, doc, 0)
		}
		return doc.Summary(), err
	})
	return id, doc.Code, err
}

// Listing is a tournament that is not over.
type Listing struct {
	ID, Game, Title, Code, Host string
	Status                      wire.Status
	Players                     int
}

// Running lists the tournaments that are not over, on any node, with the largest first.
func (s *Service) Running(ctx context.Context) (running []Listing, err error) {
	s.listing.Lock()
	defer s.listing.Unlock()
	now, ended, seen := time.Now(), map[string]bool{}, map[string]bool{}
	err = s.Store.Aged(ctx, documents.Key(""), now.Add(-core.Longest), now.Add(time.Minute), func(key string) error {
		id, _ := documents.ID(key)
		if s.ended[id] || seen[id] {
			ended[id] = s.ended[id] || ended[id]
			return nil
		}
		doc, _, err := documents.Get(ctx, s.Store, id)
		if errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrDamaged) {
			return nil
		} else if err != nil {
			return err
		}
		seen[id], ended[id] = true, doc.Status == wire.Over || when.Due(doc.Summary().OverBy, now)
		if !ended[id] {
			running = append(running, Listing{id, doc.Game, doc.Title, doc.Code, doc.Host, doc.Status, len(doc.Players())})
		}
		return nil
	})
	s.ended = ended
	slices.SortFunc(running, func(a, b Listing) int { return cmp.Or(b.Players-a.Players, strings.Compare(a.ID, b.ID)) })
	return running, err
}
