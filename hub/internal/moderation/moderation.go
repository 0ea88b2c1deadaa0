// Package moderation is what an operator can do to players and rooms, on whichever nodes they are. Each action is logged.
// A refusal is a [*wire.Error], whose message is meant for the operator. After any other error the action may still take effect.
package moderation

import (
	"context"
	"errors"
	"log/slog"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/backend"
	"github.com/throwdown-games/throwdown/hub/internal/directory"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/matchmaking"
	"github.com/throwdown-games/throwdown/hub/internal/op"
	"github.com/throwdown-games/throwdown/hub/internal/players"
	"github.com/throwdown-games/throwdown/hub/internal/record"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
)

// Service carries out the actions. Its methods wait for the store, so no loop may call them.
type Service struct {
	Store       store.Store
	Backend     backend.Backend
	Players     *players.Service
	Directory   *directory.Directory
	Matchmaking *matchmaking.Service
	Queue       *matchmaking.Queue
	Archive     *record.Archive
	Topics      *topic.Kinds
	Log         *slog.Logger

	board board
}

// Start reads the notice, and has the service finish interrupted actions until background stops. The topics must be registered.
func (s *Service) Start(background *loop.Group) {
	s.followNotice(background.Context())
	background.Go(s.tend)
}

// Check is the [store.Checker] of sanctions, bans and the notice.
func Check(ctx context.Context, s store.Store, key string) error {
	return errors.Join(sanctions.Check(ctx, s, key), bans.Check(ctx, s, key), notices.Check(ctx, s, key))
}

// EndRoom ends a room's game as abandoned, and closes a room with a host for good. Given a tournament, it ends that.
func (s *Service) EndRoom(ctx context.Context, id string) error {
	err := wire.ErrNotFound.Errorf("There is no such room.")
	if id != wire.TopicMe && id != wire.TopicLobby {
		err = s.ask(ctx, id, &topic.Request{Op: op.End})
	}
	return s.logged("ended a room", err, "room", id)
}

// ask makes a refusal of a topic's being missing from the store.
func (s *Service) ask(ctx context.Context, name string, request *topic.Request) error {
	if err := s.Topics.Ask(ctx, name, request); !errors.Is(err, store.ErrNotFound) {
		return err
	}
	return topic.ErrNoTopic
}

// logged logs an action that was not refused, and returns its error.
func (s *Service) logged(action string, err error, details ...any) error {
	if err == nil {
		s.Log.Info("moderation: "+action, details...)
	} else if players.InDoubt(err) {
		s.Log.Warn("moderation: may have "+action, append(details, "error", err)...)
	}
	return err
}
