package hub

import (
	"context"
	"time"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/delivery"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
)

// Result is a finished game, for [Config.Deliver] and [Config.OnResult].
type Result struct {
	// Game is the game's name.
	Game string
	// Room is the room's id, which its next game will have too.
	Room string
	// Record is the id of this game alone, as in /api/records/{record}. It tells a repeated delivery from a new one.
	Record string
	// Winner is empty after a draw, an abandoned match or a solo game.
	Winner engine.Seat
	// Ranks has each seat's place in a match, from 1, and Reason is why it ended.
	Ranks  map[engine.Seat]int
	Reason engine.Reason
	// Players has the public id and the name of the player in each seat.
	Players map[engine.Seat]engine.Player
	// Users has the [User.ID] in each seat whose player came through [Config.Login], and has not been deleted.
	Users map[engine.Seat]string
	// Key is that of a match that [Hub.StartMatch] started.
	Key string
	// Ended is when the game did.
	Ended time.Time
}

// results passes finished games on to the host.
type results struct{ *Hub }

// Note comes before a room saves the end of a game.
func (h results) Note(ctx context.Context, roomID string, game *core.Finished) error {
	if h.deliveries == nil {
		return nil
	}
	return h.deliveries.Note(ctx, roomID, game)
}

// Report comes after that. It does not wait.
func (h results) Report(roomID string, game *core.Finished) {
	if h.deliveries != nil {
		h.deliveries.Saved(game.ID)
	}
	if h.settings.OnResult == nil {
		return
	}
	h.background.Go(func(ctx context.Context) {
		defer h.survive("OnResult", "record", game.ID)
		result, err := delivery.ResultOf(context.WithoutCancel(ctx), h.players, roomID, game)
		if err != nil {
			h.settings.Logger.Error("a result lacks one of its users", "record", game.ID, "error", err)
		}
		h.settings.OnResult(Result(result))
	})
}

// prepareDeliveries must come before any room can run, or its result would have no note.
func (h *Hub) prepareDeliveries() {
	deliver := h.settings.Deliver
	if deliver == nil {
		return
	}
	h.deliveries = delivery.New(delivery.Env{
		Store: h.store, Lease: h.backend, Archive: h.archive, Players: h.players, Topics: h.topics, Log: h.settings.Logger,
		Deliver: func(ctx context.Context, result delivery.Result) error { return deliver(ctx, Result(result)) },
	})
	h.metrics.Gauge("undelivered_results", "Results that this server knows to be waiting for the host.", func() float64 { return float64(h.deliveries.Waiting()) })
}
