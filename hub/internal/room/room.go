package room

import (
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/op"
	"github.com/throwdown-games/throwdown/hub/internal/registry"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/room/roomstore"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
	"github.com/throwdown-games/throwdown/hub/internal/when"
)

// room is one room's loop: it turns what comes to its inbox into events, and carries out their effects.
type room struct {
	id       string
	env      *Env
	registry *registry.Registry
	inbox    *loop.Inbox[any] // of *topic.Request, core.Event and the two below

	// The rest belongs to the loop.
	core    *core.Room
	players []string // whose names it follows
	tenure  uint64
	behind  bool
	unsaved core.Unsaved
	rev     store.Rev // which the save that is under way borrows
	alarm   loop.Alarm
	effects *core.Effects // of the last step, and only during a turn
	audiences
}

type (
	verify  struct{}
	renamed string // a player
)

// spareEffects are lent for a turn. A set for each room would add 0.6 KiB to a Tetris game.
var spareEffects = sync.Pool{New: func() any { return new(core.Effects) }}

// Open implements [registry.Kind].
func (env *Env) Open(id string, in *registry.Registry) registry.Loop {
	r := &room{id: id, env: env, registry: in}
	r.inbox = loop.NewInbox(env.Pool, r.turn, r.end)
	wake := r.Wake
	r.alarm.Ring = func() { env.Backlog.After(time.Now(), wake) }
	env.Metrics.Rooms.Inc()
	return r
}

// Post implements [topic.Handler].
func (r *room) Post(request *topic.Request) {
	if !r.Take(request) {
		request.Refuse(core.ErrStopped)
	}
}

func (r *room) Take(request *topic.Request) bool {
	request.Handler = r
	return r.inbox.Post(request)
}

func (r *room) Verify() { r.inbox.Post(verify{}) }

func (r *room) Wake() { r.inbox.Post(core.Wake{}) }

func (r *room) CloseIfEmpty() bool {
	closed := r.inbox.CloseIfEmpty()
	if closed {
		r.env.Metrics.Rooms.Dec()
		r.env.Lobby.List(r.id, core.Listing{})
	}
	return closed
}

// Renamed implements [players.Follower].
func (r *room) Renamed(player, _ string) { r.inbox.Post(renamed(player)) }

func (r *room) turn(batch []any) {
	r.effects = spareEffects.Get().(*core.Effects)
	if r.core == nil {
		r.core = core.New(&r.env.Config)
		r.step(r.load(), time.Now())
	}
	for _, message := range batch {
		// The lease comes before every message, since a node that was frozen has been told nothing yet.
		if tenure := r.env.Lease.Tenure(); tenure != r.tenure {
			r.tenure = tenure
			r.step(core.Lease{Tenure: tenure}, time.Now())
		}
		now := time.Now()
		if behind := r.env.Backlog.Behind(now); behind != r.behind {
			r.behind = behind
			r.step(core.Pressure{Behind: behind}, now)
		}
		r.deliver(message, now)
	}
	r.alarm.Set(r.effects.WakeAt)
	if r.effects.Idle {
		r.registry.Retire(r.id, r)
	}
	spareEffects.Put(r.effects)
	r.effects = nil
}

func (r *room) deliver(message any, now time.Time) {
	switch m := message.(type) {
	case *topic.Request:
		request := core.Request{Ticket: m, Op: m.Op, Player: m.Player, Details: m.Details}
		if m.Sub != nil {
			request.Conn = m.Sub
		}
		r.step(request, now)
	case verify:
		r.step(core.Lease{Tenure: r.tenure}, now)
	case renamed:
		r.step(core.Renamed{Player: string(m), Name: r.env.Players.Name(string(m))}, now)
	case core.Wake:
		r.alarm.Set(time.Time{})
		r.step(m, now)
	default:
		r.step(m.(core.Event), now)
	}
}

// step also runs the steps that are due at once after it.
func (r *room) step(event core.Event, now time.Time) {
	for {
		r.core.Step(event, now, r.effects)
		r.carryOut(r.effects, now)
		if !when.Due(r.effects.WakeAt, now) {
			return
		}
		event = core.Wake{}
	}
}

func (r *room) carryOut(effects *core.Effects, now time.Time) {
	env := r.env
	if fault := effects.Fault; fault != nil {
		env.Log.Error(fault.What, "room", r.id, "game", fault.Game, "error", fault.Cause)
	}
	if effects.TickedLate != nil {
		env.Metrics.TickLateness.Observe(effects.TickedLate.Seconds())
		env.Backlog.Ticked(*effects.TickedLate, now)
	}
	if effects.Promised != nil {
		env.Archive.Promise(r.id, effects.Promised)
	}
	r.send(effects)
	if effects.Players != nil {
		r.welcome(effects.Players)
	}
	if effects.Listing != nil {
		env.Lobby.List(r.id, *effects.Listing)
	}
	if effects.Dismiss {
		r.dismiss()
		env.Archive.ReleaseRoom(r.id)
	}
	if effects.Announce != nil {
		r.announce(*effects.Announce)
	}
	for _, game := range effects.Filed {
		env.Archive.Release(game.ID)
		env.Results.Report(r.id, game)
	}
	if effects.Unsaved != r.unsaved {
		r.unsaved = effects.Unsaved
		env.Backlog.Set(r, r.unsaved, now)
	}
	if save := effects.Save; save != nil {
		go func() { r.inbox.Post(core.Saved{Err: r.save(save, now)}) }()
	}
}

func (r *room) announce(summary core.Summary) {
	r.env.Players.Announce(r.id, summary)
	if summary.Tournament != "" && (summary.Result != nil || summary.SetAside) {
		r.env.Topics.Of(summary.Tournament).Send(summary.Tournament, &topic.Request{Op: op.Report, Details: op.Details{Subject: r.id}})
	}
}

func (r *room) end() {
	r.alarm.Set(time.Time{})
	r.env.Archive.ReleaseRoom(r.id)
	r.env.Players.UnfollowNames(r, r.players...)
	r.env.Backlog.Set(r, core.Unsaved{}, time.Now())
	r.registry.Ended()
}

// load is the one time that the loop waits.
func (r *room) load() core.Loaded {
	env := r.env
	r.tenure = env.Lease.Tenure()
	doc, rev, err := env.claims.Load(env.Context, env.Store, r.id, r.tenure)
	if err != nil {
		return core.Loaded{Err: err}
	}
	if !env.Lease.Owns(doc.Owner) {
		return core.Loaded{Err: core.ErrMoved}
	}
	rules, err := env.Games.Rules(doc.Game, doc.RulesVersion)
	if err != nil {
		return core.Loaded{Err: err}
	}
	game, err := core.Restore(*doc, rules)
	if err != nil {
		return core.Loaded{Err: errors.Join(store.ErrDamaged, err)}
	}
	r.rev = rev
	r.follow(doc.Players())()
	loaded := core.Loaded{Game: game, Tenure: r.tenure, Names: map[string]string{}}
	for _, player := range r.players {
		loaded.Names[player] = env.Players.Name(player)
	}
	return loaded
}

// follow replaces the players whose names the room is told, and returns what waits for them.
func (r *room) follow(players []string) (wait func()) {
	wait = r.env.Players.FollowNames(r.env.Context, r, players...)
	r.env.Players.UnfollowNames(r, r.players...)
	r.players = players
	return wait
}

// welcome is follow for a room that runs. A newcomer's name may have changed since they asked for their seat.
func (r *room) welcome(players []string) {
	former := r.players
	wait := r.follow(players)
	for _, player := range players {
		if !slices.Contains(former, player) {
			go func() {
				wait()
				r.inbox.Post(renamed(player))
			}()
		}
	}
}

// save runs beside the loop.
func (r *room) save(save *core.Save, began time.Time) error {
	env, ctx := r.env, r.env.Context
	if save.Unhurried {
		ctx = store.Unhurried(ctx, began)
	}
	if err := env.Archive.File(ctx, r.id, save.Chunks, save.Records); err != nil {
		return err
	}
	for _, game := range save.Records {
		if err := env.Results.Note(ctx, r.id, game); err != nil {
			return err
		}
	}
	rev, err := roomstore.Put(ctx, env.Store, r.id, save, r.rev)
	switch {
	case err == nil:
		r.rev = rev
	case errors.Is(err, core.ErrMoved):
		env.Log.Info("another node has taken over a room", "room", r.id)
	default:
		env.Log.Debug("cannot save a room", "room", r.id, "error", err)
	}
	return err
}
