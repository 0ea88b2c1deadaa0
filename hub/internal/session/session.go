// Package session speaks the protocol on one connection: it reads requests,
// passes each to whoever owns its subject, and sees that each is answered once.
package session

import (
	"context"
	"errors"
	"log/slog"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/time/rate"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/backlog"
	"github.com/throwdown-games/throwdown/hub/internal/directory"
	"github.com/throwdown-games/throwdown/hub/internal/matchmaking"
	"github.com/throwdown-games/throwdown/hub/internal/metrics"
	"github.com/throwdown-games/throwdown/hub/internal/moderation"
	"github.com/throwdown-games/throwdown/hub/internal/players"
	"github.com/throwdown-games/throwdown/hub/internal/record"
	"github.com/throwdown-games/throwdown/hub/internal/socket"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
	"github.com/throwdown-games/throwdown/hub/internal/tournament"
)

// maxLimitedInARow is how many rate_limited answers a client may ignore.
const maxLimitedInARow = 300

// Env is what all sessions share.
type Env struct {
	// Context ends when the store may no longer be waited for.
	Context     context.Context //nolint:containedctx // the server's lifetime
	Backlog     *backlog.Backlog
	Directory   *directory.Directory
	Players     *players.Service
	Matchmaking *matchmaking.Service
	Queue       *matchmaking.Queue
	Tournaments *tournament.Service
	Moderation  *moderation.Service
	Histories   *record.Histories
	Topics      *topic.Kinds
	Guard       Guard // may be nil
	Games       map[string]engine.Game
	DefaultGame string
	Log         *slog.Logger
	Metrics     *metrics.Set
}

type session struct {
	*Env
	conn    *socket.Conn
	outbox  *topic.Outbox
	member  *directory.Member
	address netip.Addr
	part    func()

	forgetting atomic.Bool

	// These are the reader's own.
	decoder decoder
	moves   *rate.Limiter
	limited int // in a row

	mu      sync.Mutex
	eased   sync.Cond // signalled when a job ends
	pending []*job    // in the order read
	watches []*watch
}

// Visitor is who has connected.
type Visitor struct {
	ID      string
	Bot     bool
	Address netip.Addr
	// User and Name are from the host's own login, if it knew them.
	User, Name string
	// Key, if set, is a new player's, which is sent before all else.
	Key string
}

// Start greets a player and begins to serve their connection. It calls ended once that has closed.
func Start(env *Env, conn *socket.Conn, visitor Visitor, ended func()) {
	s := &session{Env: env, conn: conn, address: visitor.Address, outbox: topic.NewOutbox(conn, env.Metrics), moves: rate.NewLimiter(100, 200)}
	s.eased.L = &s.mu
	conn.OnSilence(s.setSilent)
	member, part := env.Directory.Join(visitor.ID, visitor.Bot, s)
	if member == nil {
		env.Metrics.Refusals.WithLabelValues("player_connections").Inc()
		conn.Refuse(websocket.StatusTryAgainLater, "This player has too many tabs open. Close one.")
		ended()
		return
	}
	s.member = member
	s.part = func() {
		part()
		env.Queue.Disconnected(env.Context, member.ID)
		ended()
	}
	if visitor.Key != "" {
		s.outbox.Send(wire.Message{Type: wire.TypeKey, Key: visitor.Key})
	}
	if err := s.greet(visitor); err != nil {
		env.Log.Warn("cannot read a player", "player", visitor.ID, "error", err)
		conn.Refuse(websocket.StatusTryAgainLater, "The server cannot reach its store at the moment.")
		s.part()
		return
	}
	if reason := member.Player().Barred(); reason != "" {
		env.Metrics.Refusals.WithLabelValues("barred").Inc()
		s.Dismiss(reason)
	}
	conn.Serve(s)
}

// Closed implements [socket.Receiver].
func (s *session) Closed() {
	s.awaitPending(0)
	s.unwatchAll()
	s.Players.Visited(s.member.ID, s.member.Player())
	s.part()
}

// greet sends "me", before anything is read.
func (s *session) greet(visitor Visitor) error {
	player, rev, err := s.Players.Arrived(s.Context, s.member.ID)
	if err == nil {
		err = s.Players.Admit(s.Context, visitor.ID, player, visitor.User, visitor.Name) // whose newer revision outranks the one read
	}
	if errors.Is(err, store.ErrDamaged) {
		// They can still watch. Whatever would change them is unavailable.
		s.Log.Error("a player is damaged in the store", "player", s.member.ID, "error", err)
		player, err = &players.Player{}, nil
	}
	if err != nil {
		return err
	}
	s.member.Update(player, rev)
	if s.member.Player().Barred() != "" {
		return nil
	}
	s.Matchmaking.Repair(player)
	s.Players.Visited(s.member.ID, player)
	s.submit(&job{Request: wire.Request{Op: "watch", Topic: wire.TopicMe}, lane: wire.TopicMe})
	s.awaitPending(0)
	return nil
}

// Receive implements [socket.Receiver].
func (s *session) Receive(message []byte, text bool) (wait func()) {
	s.Metrics.Received.Inc()
	j := s.newJob()
	j.refusal = s.decoder.decode(message, text, &j.Request)
	j.lane = s.laneOf(&j.Request)

	limiter := s.member.Requests
	if j.Op == "act" || j.Op == "ping" {
		limiter = s.moves
	}
	if limiter.AllowN(j.received, 1) {
		s.limited = 0
	} else {
		j.refusal = errRateLimited
		s.limited++
		if s.limited > maxLimitedInARow {
			s.conn.Close(websocket.StatusPolicyViolation, "Too many requests.")
			return nil
		}
	}
	begins := j.refusal == nil && s.beginsGame(&j.Request)
	yields := (begins || j.Op == "act") && s.Backlog.Urgent(j.received)
	if !yields && s.hasRoom() {
		s.admit(j, begins)
		return nil
	}
	return func() {
		s.awaitPending(maxPending - 1)
		if yields {
			s.Backlog.Yield(time.Now())
		}
		s.admit(j, begins)
	}
}

func (s *session) admit(j *job, beginsGame bool) {
	if beginsGame && s.Backlog.Overloaded() {
		j.refusal = errOverloaded
	}
	s.submit(j)
}

var errOverloaded = wire.ErrUnavailable.Errorf("The server is too busy to start another game. Try again in a minute.")

func (s *session) beginsGame(request *wire.Request) bool {
	if request.Op == "open" {
		return s.member.Player().Solo[request.Game] == ""
	}
	return slices.Contains([]string{"start", "restart", "challenge", "accept", "queue", "host"}, request.Op)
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
