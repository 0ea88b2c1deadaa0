package tournament

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/op"
	"github.com/throwdown-games/throwdown/hub/internal/registry"
	room "github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
	"github.com/throwdown-games/throwdown/hub/internal/tournament/core"
)

// driver is one tournament's loop: it turns what comes to its inbox into events, and carries out their effects.
type driver struct {
	*Service
	id       string
	registry *registry.Registry
	inbox    *loop.Inbox[core.Event]

	// The rest belongs to the loop.
	core      *core.Tournament
	plan      room.Plan // of each match, but for its players
	tenure    uint64
	rev       store.Rev // which the save that is under way borrows
	alarm     loop.Alarm
	followed  []string
	audiences map[string]*topic.Audience // by player
}

// Open implements [registry.Kind].
func (s *Service) Open(id string, in *registry.Registry) registry.Loop {
	d := &driver{Service: s, id: id, registry: in, audiences: map[string]*topic.Audience{}}
	d.inbox = loop.NewInbox(s.Pool, d.turn, d.end)
	d.alarm.Ring = d.Wake
	return d
}

// Post implements [topic.Handler].
func (d *driver) Post(request *topic.Request) { d.registry.Send(d.id, request) }

func (d *driver) Take(request *topic.Request) bool {
	request.Handler = d
	return d.inbox.Post(core.Request{Ticket: request, Op: request.Op, Player: request.Player, Conn: request.Sub, Subject: request.Subject})
}

func (d *driver) Verify()            { d.inbox.Post(core.Doubt{}) }
func (d *driver) Wake()              { d.inbox.Post(core.Wake{}) }
func (d *driver) CloseIfEmpty() bool { return d.inbox.CloseIfEmpty() }

// Renamed implements [players.Follower].
func (d *driver) Renamed(player, _ string) { d.inbox.Post(core.Renamed{Player: player}) }

func (d *driver) turn(batch []core.Event) {
	var last core.Effects
	if d.core == nil {
		d.core = core.New(rand.Reader)
		d.step(d.load())
	}
	if tenure := d.Lease.Tenure(); tenure != d.tenure {
		d.tenure = tenure
		d.step(core.Doubt{})
	}
	for _, event := range batch {
		switch e := event.(type) {
		case core.Wake:
			d.alarm.Set(time.Time{})
		case core.Renamed: // looked up now, so that the newest wins in whatever order these come
			event = core.Renamed{Player: e.Player, Name: d.Players.Name(e.Player)}
		}
		last = d.step(event)
	}
	d.alarm.Set(last.WakeAt)
	if last.Idle {
		d.registry.Retire(d.id, d)
	}
}

func (d *driver) step(event core.Event) core.Effects {
	effects := d.core.Step(event, time.Now())
	d.send(&effects)
	if _, loading := event.(core.Loaded); !loading && effects.Entered != nil {
		d.welcome(effects.Entered)
	}
	if news := effects.Announce; news != nil {
		d.Players.Eventually(func(ctx context.Context) error { return d.Players.ListTournament(ctx, d.id, *news) })
	}
	for _, check := range effects.Checks {
		d.Background.Go(func(ctx context.Context) { d.inbox.Post(d.check(ctx, d.plan, check)) })
	}
	if effects.Save != nil {
		go func() { d.inbox.Post(core.Saved{Err: d.save(effects.Save)}) }()
	}
	return effects
}

func (d *driver) send(effects *core.Effects) {
	for _, view := range effects.Views {
		if d.audiences[view.Player] == nil {
			d.audiences[view.Player] = &topic.Audience{}
		}
		d.audiences[view.Player].Show(view.JSON)
	}
	for _, answer := range effects.Answers {
		request := answer.Ticket.(*topic.Request)
		switch audience := d.audiences[request.Player]; {
		case answer.Err != nil:
		case request.Op == op.Watch:
			audience.Add(request.Sub)
		case request.Op == op.Unwatch && audience != nil:
			audience.Remove(request.Sub)
			if audience.Empty() {
				delete(d.audiences, request.Player)
			}
		case answer.Reply != nil:
			request.Reply, _ = json.Marshal(answer.Reply) // plain data
		}
		request.Finish(false, answer.Err)
	}
	if effects.Dismiss {
		for _, audience := range d.audiences {
			audience.Dismiss()
		}
	}
}

// load is the one time that the loop waits.
func (d *driver) load() core.Loaded {
	ctx := d.Background.Context()
	d.tenure = d.Lease.Tenure()
	doc, rev, err := documents.Get(ctx, d.Store, d.id)
	if err != nil {
		return core.Loaded{Err: err}
	}
	if !d.Lease.Owns(doc.Owner) {
		return core.Loaded{Err: room.ErrMoved}
	}
	d.rev, d.followed = rev, doc.Players()
	d.plan = room.Plan{Game: d.Games[doc.Game], Options: doc.Options, Tournament: d.id}
	d.Players.FollowNames(ctx, d, d.followed...)()
	if d.plan.Game == nil && doc.Status != wire.Over {
		return core.Loaded{Err: fmt.Errorf("%w: the game %q is not hosted here", store.ErrDamaged, doc.Game)}
	}
	loaded := core.Loaded{Document: doc, Names: map[string]string{}}
	for _, player := range d.followed {
		loaded.Names[player] = d.Players.Name(player)
	}
	return loaded
}

// welcome follows the names of newcomers, which may have changed since they asked to enter.
func (d *driver) welcome(players []string) {
	d.followed = append(d.followed, players...)
	wait := d.Players.FollowNames(d.Background.Context(), d, players...)
	go func() {
		wait()
		for _, player := range players {
			d.Renamed(player, "")
		}
	}()
}

// save runs beside the loop.
func (d *driver) save(doc *core.Document) error {
	rev, err := d.put(d.Background.Context(), d.id, doc, d.rev)
	switch {
	case err == nil:
		d.rev = rev
	case errors.Is(err, room.ErrMoved):
		d.Log.Info("another node has taken over a tournament", "tournament", d.id)
	default:
		d.Log.Debug("cannot save a tournament", "tournament", d.id, "error", err)
	}
	return err
}

func (d *driver) end() {
	d.alarm.Set(time.Time{})
	d.Players.UnfollowNames(d, d.followed...)
	d.registry.Ended()
}
