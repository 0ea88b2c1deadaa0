package room

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/throwdown-games/throwdown/hub/internal/op"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
)

// audiences are the subscriptions to a room.
type audiences struct {
	seated []*seatAudience
	crowd  topic.Crowd
}

type seatAudience struct {
	player string
	topic.Audience
}

func (a *audiences) of(player string) *topic.Audience {
	if at := slices.IndexFunc(a.seated, func(s *seatAudience) bool { return s.player == player }); at >= 0 {
		return &a.seated[at].Audience
	}
	return nil
}

func (a *audiences) seat(player string, sub *topic.Sub, view *core.View) {
	if a.of(player) == nil {
		added := &seatAudience{player: player}
		if view.Shared && len(a.seated) > 0 {
			added.SharePaths(&a.seated[0].Audience)
		}
		a.seated = append(a.seated, added)
	}
	a.of(player).Join(sub, view.JSON())
}

// send delivers a step's views and then its answers. The patch that shows a request's effect is its answer too.
func (a *audiences) send(effects *core.Effects) {
	var asker *topic.Request
	var sub *topic.Sub
	var re int64
	if at := slices.IndexFunc(effects.Answers, func(a core.Answer) bool { return a.Shown }); at >= 0 {
		asker = effects.Answers[at].Ticket.(*topic.Request)
		sub, re = asker.Sub, asker.Re
	}
	answered := false
	for _, update := range effects.Updates {
		if update.Player == "" {
			a.crowd.Show(update.View.JSON(), update.Events, string(update.Status))
		} else if audience := a.of(update.Player); audience != nil {
			patch := topic.Patch{Data: update.Patch, Events: update.Events, Within: update.Within}
			answered = audience.Send(patch, update.View.JSON, sub, re) || answered
		}
	}
	for _, change := range effects.SeatChanges {
		a.move(change)
	}
	for _, answer := range effects.Answers {
		request := answer.Ticket.(*topic.Request)
		a.answer(request, answer, answered && request == asker)
	}
}

func (a *audiences) move(change core.SeatChange) {
	a.seated = slices.DeleteFunc(a.seated, func(s *seatAudience) bool { return s.player == change.Player })
	for _, conn := range change.Conns {
		sub := conn.(*topic.Sub)
		if change.View == nil {
			a.crowd.Add(sub, func() {})
		} else {
			a.crowd.Remove(sub)
			a.seat(change.Player, sub, change.View)
		}
	}
}

func (a *audiences) answer(request *topic.Request, answer core.Answer, answered bool) {
	switch {
	case errors.Is(answer.Err, core.ErrSetAside):
		answer.Err = store.ErrNotFound
	case answer.Err != nil:
	case answer.View != nil:
		a.seat(request.Player, request.Sub, answer.View)
	case request.Op == op.Watch:
		a.crowd.Add(request.Sub, func() { request.Finish(false, nil) })
		return
	case request.Op == op.Unwatch && a.of(request.Player) != nil:
		a.of(request.Player).Remove(request.Sub)
	case request.Op == op.Unwatch:
		a.crowd.Remove(request.Sub)
	case answer.Summary != nil:
		request.Reply, _ = json.Marshal(answer.Summary) // plain data
	}
	request.Finish(answered, answer.Err)
}

func (a *audiences) dismiss() {
	for _, audience := range a.seated {
		audience.Dismiss()
	}
	a.crowd.Dismiss()
}
