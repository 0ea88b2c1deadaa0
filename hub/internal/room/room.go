// Package room runs one authoritative loop for each game in memory. The loop
// owns its game and waits for nothing but its inbox.
package room

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/metrics"
	"github.com/throwdown-games/throwdown/hub/internal/record"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
)

// idleAfter is how long a room that nobody watches stays in memory.
const idleAfter = 30 * time.Second

// ErrStopped is the answer of a room that is being shut down.
var ErrStopped = wire.ErrUnavailable.Errorf("The server is restarting. Try again in a moment.")

// Env is what all rooms share.
type Env struct {
	// Context ends when saves may no longer be waited for.
	Context context.Context //nolint:containedctx // the server's lifetime
	Store   store.Store
	Archive *record.Archive
	Games   map[string]engine.Game
	Grace   time.Duration
	Log     *slog.Logger
	Metrics *metrics.Set
	Crew    *loop.Crew
	// Lease is nil on one machine.
	Lease Lease

	// Name looks up a player's name. It may wait for the store.
	Name func(player string) string
	// Announce brings the players' lists up to date with a saved room. It must not wait.
	Announce func(id string, room Summary)
	// Report is told each finished game once it is saved. It must not wait.
	Report func(id string, game *record.Finished)

	infos sync.Map // a game's name to the *engine.Info that its rooms share
}

func (e *Env) info(game engine.Game) *engine.Info {
	info := game.Info()
	shared, _ := e.infos.LoadOrStore(info.Name, &info)
	return shared.(*engine.Info)
}

// Keeper is whoever starts and retires rooms. Its methods must not wait.
type Keeper interface {
	// List says what the lobby may show of a room: nothing, if the listing is zero.
	List(r *Room, listing Listing)
	// Idle says that a room is saved and unwatched, and may be retired with this mark.
	Idle(r *Room, mark uint64)
	// Ended says that a room that was retired or stopped has done its last work.
	Ended()
}

// Listing is a running game, for the lobby.
type Listing struct {
	wire.Listing
	Solo bool
}

// Room is one room in memory. Its exported methods may be called from any goroutine, and never wait.
type Room struct {
	id     string
	env    *Env
	keeper Keeper
	inbox  *loop.Inbox[any]

	// The rest belongs to the loop.
	table   *table // what watchers see
	tick    time.Duration
	closed  error    // the answer to every request, once the room is out of use
	current *Request // the one to refuse if the game panics
	waiting []*Request

	seats      []presence
	crowd      topic.Crowd
	spectators spectators
	patch      []byte // reused
	listing    Listing

	saver
	tenancy
	alarm    loop.Alarm
	nextTick time.Time
	idleAt   time.Time
}

// The messages of the inbox, besides *Request and *save.
type (
	alarmRang struct{}
	doubted   struct{}
	renamed   struct{ player, name string }
	stopped   struct{ frozen func() }
)

// New returns a room that takes requests at once, and answers them when it has loaded.
func New(id string, env *Env, keeper Keeper) *Room {
	r := &Room{id: id, env: env, keeper: keeper}
	r.inbox = loop.NewInbox(env.Crew, r.turn, r.end)
	r.alarm.Ring = func() { r.inbox.Post(alarmRang{}) }
	return r
}

// ID returns the room's id.
func (r *Room) ID() string { return r.id }

// Post hands over a request. A room stays in memory while it is watched, so only others need the keeper to find it.
func (r *Room) Post(request *Request) {
	request.Room = r
	if !r.inbox.Post(request) {
		request.Finish(false, ErrStopped)
	}
}

// Rename tells the room a player's new name.
func (r *Room) Rename(player, name string) { r.inbox.Post(renamed{player, name}) }

// Retire ends an idle room, unless it has been sent something since it gave this mark.
func (r *Room) Retire(mark uint64) bool { return r.inbox.CloseAt(mark) }

// Stop freezes the game, calls frozen, saves the game exactly as it stands, and ends the loop.
func (r *Room) Stop(frozen func()) { r.inbox.Post(stopped{frozen}) }

// turn is one pass of the room's loop.
func (r *Room) turn(batch []any) {
	if r.table == nil && r.closed == nil {
		r.load()
	}
	for _, message := range batch {
		now := time.Now()
		if err := contained(func() { r.checkTenure(now) }); err != nil {
			r.setAside(err, now)
		}
		if err := contained(func() { r.handle(message, now) }); err != nil {
			r.setAside(err, now)
		}
		r.current = nil
	}
	r.rest(time.Now())
}

func (r *Room) end() {
	r.alarm.Set(time.Time{})
	r.releaseRecords(r.unfiled)
	r.keeper.Ended()
}

func (r *Room) load() {
	r.proven = r.env.tenure() // before the read, which it must cover
	if r.table, r.rev, r.closed = loadTable(r.env.Context, r.env, r.id); r.closed != nil {
		r.idleAt = time.Now()
		return
	}
	r.tick, r.loaded = r.table.info.Tick, r.table.Ownership
	r.seats = make([]presence, len(r.table.Seats))
	for i, seat := range r.table.Seats {
		r.seats[i].name = r.env.Name(seat.Player)
	}
	r.announce(r.table.summary()) // in case a crash came between the room's save and theirs
}

func (r *Room) handle(message any, now time.Time) {
	switch m := message.(type) {
	case *Request:
		r.serve(m, now)
	case *save:
		r.saved(m, now)
	case doubted:
		if r.closed == nil {
			r.saveSoon(now)
		}
	case renamed:
		r.rename(m.player, m.name, now)
	case alarmRang:
		r.alarm.Set(time.Time{})
		r.keepTime(now)
	case stopped:
		r.freeze(now)
		m.frozen()
	}
	r.saveIfDue(now)
}

func (r *Room) serve(request *Request, now time.Time) {
	r.current = request
	switch {
	case r.closed != nil:
		request.Finish(false, r.closed)
	case request.Op == Unwatch:
		r.unwatch(request, now)
	case r.held && request.Op == Watch:
		request.Finish(false, ErrMoved)
	case r.held:
		request.Finish(false, errHeld)
	case request.Op == Watch:
		r.watch(request, now)
	case r.tick == 0 && r.saving != nil:
		r.waiting = append(r.waiting, request)
	case request.Op == HandOver:
		r.handOver(request, now)
	default:
		r.play(request, now)
	}
}

func (r *Room) freeze(now time.Time) {
	r.stopping = true
	if r.closed == nil {
		r.closed = ErrStopped
	}
	r.refuseWaiting()
	if r.dirty {
		r.saveAt = now
	}
}

func (r *Room) refuseWaiting() {
	for _, request := range r.waiting {
		request.Finish(false, r.closed)
	}
	r.waiting = nil
}

// rest decides what wakes the loop next, or lets it end.
func (r *Room) rest(now time.Time) {
	switch {
	case r.closed == nil && r.watched():
		r.idleAt = time.Time{}
	case r.idleAt.IsZero():
		r.idleAt = now.Add(idleAfter)
	}
	wake := r.nextDeadline(now)
	switch {
	case r.saving != nil:
	case r.stopping:
		r.inbox.Close()
	case r.dirty:
		wake = loop.Earliest(wake, r.saveAt)
	case loop.Due(r.idleAt, now):
		r.keeper.Idle(r, r.inbox.Mark())
	default:
		wake = loop.Earliest(wake, r.idleAt)
	}
	r.alarm.Set(wake)
}
