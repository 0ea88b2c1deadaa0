// Package session speaks the protocol on one connection: it reads requests,
// passes each to whoever owns its subject, and sees that each is answered once.
package session

import (
	"context"
	"errors"
	"log/slog"
	"sync"

	"github.com/coder/websocket"
	"golang.org/x/time/rate"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/directory"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/metrics"
	"github.com/throwdown-games/throwdown/hub/internal/players"
	"github.com/throwdown-games/throwdown/hub/internal/room"
	"github.com/throwdown-games/throwdown/hub/internal/socket"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
)

// maxLimitedInARow is how many rate_limited answers a client may ignore.
const maxLimitedInARow = 300

// Env is what all sessions share.
type Env struct {
	// Context ends when the store may no longer be waited for.
	Context   context.Context //nolint:containedctx // the server's lifetime
	Directory *directory.Directory
	Players   *players.Service
	Queue     Queue
	// Send hands a request to a room, wherever that is. It does not wait.
	Send        func(roomID string, request *room.Request)
	Games       map[string]engine.Game
	DefaultGame string
	Log         *slog.Logger
	Metrics     *metrics.Set
}

type session struct {
	*Env
	conn   *socket.Conn
	outbox *topic.Outbox
	member *directory.Member

	moves   *rate.Limiter
	limited int // in a row; the reader's own

	mu      sync.Mutex
	eased   sync.Cond // signalled when a job ends
	pending []*job    // in the order read
	watches map[string]*watch
}

// Visitor is who has connected.
type Visitor struct {
	ID  string
	Bot bool
	// User and Name are from the host's own login, if it knew them.
	User, Name string
}

// Run serves a player's connection until it closes.
func Run(env *Env, conn *socket.Conn, visitor Visitor) {
	s := &session{Env: env, conn: conn, outbox: topic.NewOutbox(conn, env.Metrics), moves: rate.NewLimiter(100, 200), watches: map[string]*watch{}}
	s.eased.L = &s.mu
	var part func()
	if s.member, part = env.Directory.Join(visitor.ID, visitor.Bot); s.member == nil {
		env.Metrics.Refusals.WithLabelValues("player_connections").Inc()
		conn.Refuse(websocket.StatusTryAgainLater, "This player has too many tabs open. Close one.")
		return
	}
	defer part()
	var err error
	if loop.Aside(func() { err = s.greet(visitor) }); err != nil {
		env.Log.Warn("cannot read a player", "player", visitor.ID, "error", err)
		conn.Refuse(websocket.StatusTryAgainLater, "The server cannot reach its store at the moment.")
		return
	}
	conn.Serve(s.receive)
	s.awaitPending(0)
	s.unwatchAll()
	env.Players.Visited(visitor.ID, s.member.Player())
}

// greet sends "me", before anything is read.
func (s *session) greet(visitor Visitor) error {
	player, rev, err := s.Players.Get(s.Context, s.member.ID)
	if err == nil && player.User != visitor.User {
		err = s.Players.Enrol(s.Context, visitor.ID, visitor.User, visitor.Name) // whose newer revision outranks the one read
	}
	if errors.Is(err, store.ErrDamaged) {
		// They can still watch. Whatever would change them is unavailable.
		s.Log.Error("a player is damaged in the store", "player", s.member.ID, "error", err)
		player, err = &players.Player{}, nil
	}
	if err != nil {
		return err
	}
	s.Directory.Update(s.member.ID, player, rev)
	s.Players.Arrived(s.member.ID, player)
	s.submit(&job{Request: wire.Request{Op: "watch", Topic: wire.TopicMe}, lane: wire.TopicMe})
	s.awaitPending(0)
	return nil
}

func (s *session) receive(message []byte, text bool) {
	s.Metrics.Received.Inc()
	j := s.newJob()
	j.refusal = decode(message, text, &j.Request)
	j.lane = s.laneOf(&j.Request)

	limiter := s.member.Requests
	if j.Op == "act" || j.Op == "ping" {
		limiter = s.moves
	}
	if limiter.AllowN(j.received, 1) {
		s.limited = 0
	} else {
		j.refusal = errRateLimited
		if s.limited++; s.limited > maxLimitedInARow {
			s.conn.Close(websocket.StatusPolicyViolation, "Too many requests.")
			return
		}
	}
	s.submit(j)
	s.awaitPending(maxPending - 1)
}

var errRateLimited = wire.ErrRateLimited.Errorf("Too many requests. Slow down.")

// reply answers a request with ok, whose other fields the caller may have set, or with err.
func (s *session) reply(j *job, ok wire.Message, err error) {
	if err != nil {
		refusal := s.explain(j, err)
		s.Metrics.Refusals.WithLabelValues(string(refusal.Code)).Inc()
		s.outbox.Send(wire.Message{Type: wire.TypeError, Re: j.ID, Code: refusal.Code, Message: refusal.Message})
	} else if j.ID != 0 {
		ok.Type, ok.Re = wire.TypeOK, j.ID
		s.outbox.Send(ok)
	}
}

func (s *session) explain(j *job, err error) *wire.Error {
	if refusal, known := errors.AsType[*wire.Error](err); known {
		return refusal
	}
	switch {
	case errors.Is(err, store.ErrNotFound):
		return &wire.Error{Code: wire.ErrNotFound, Message: "There is no such room."}
	case errors.Is(err, store.ErrDamaged):
		s.Log.Error("cannot open a stored item", "op", j.Op, "player", s.member.ID, "error", err)
		return &wire.Error{Code: wire.ErrUnavailable, Message: "This server cannot open what it has saved for this. It has been kept as it is."}
	default:
		s.Log.Warn("a request failed", "op", j.Op, "player", s.member.ID, "error", err)
		return &wire.Error{Code: wire.ErrUnavailable, Message: "The server cannot do that at the moment. Try again."}
	}
}
