package hub

import (
	"context"
	"runtime/debug"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/record"
)

// User is someone whom [Config.Login] has recognised.
type User struct {
	// ID is your own id for them. It is stored, but no client is ever sent it.
	ID string
	// Name is what they are called until they choose another. One that is not a valid name is ignored.
	Name string
}

// Result is a finished game, for [Config.OnResult].
type Result struct {
	// Game is the game's name.
	Game string
	// Room is the room's id, which its next game will have too.
	Room string
	// Record is the id of this game alone, as in /api/records/{record}.
	Record string
	// Winner is empty after a draw, an abandoned match or a solo game.
	Winner engine.Seat
	// Players has the public id and the name of the player in each seat.
	Players map[engine.Seat]engine.Player
	// Users has the [User.ID] in each seat whose player came through [Config.Login].
	Users map[engine.Seat]string
}

// report tells OnResult of a game that has been saved. It does not wait.
func (h *Hub) report(roomID string, game *record.Finished) {
	if h.settings.OnResult == nil {
		return
	}
	h.background.Go(func(ctx context.Context) {
		defer func() {
			if cause := recover(); cause != nil {
				h.settings.Logger.Error("OnResult panicked", "record", game.ID, "error", cause, "stack", string(debug.Stack()))
			}
		}()
		result := Result{
			Game: game.Record.Game, Room: roomID, Record: game.ID,
			Winner: game.Record.Result.Winner, Players: game.Record.Players, Users: map[engine.Seat]string{},
		}
		for seat, seated := range result.Players {
			player, _, err := h.players.Get(context.WithoutCancel(ctx), seated.ID)
			if err != nil {
				h.settings.Logger.Error("a result lacks one of its users", "record", game.ID, "error", err)
			} else if player.User != "" {
				result.Users[seat] = player.User
			}
		}
		h.settings.OnResult(result)
	})
}
