package hub

import (
	"context"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
)

// deletionCheckTime keeps a store that is down from holding up pages and handshakes. A session checks again.
const deletionCheckTime = time.Second

// replaceable reports whether a player is known to be deleted, so that whoever was them may start again. A ban forbids that.
func (h *Hub) replaceable(ctx context.Context, id string) bool {
	ctx, cancel := context.WithTimeout(ctx, deletionCheckTime)
	defer cancel()
	replaced, _ := h.replaced(ctx, id)
	return replaced
}

func (h *Hub) replaced(ctx context.Context, id string) (bool, error) {
	player, _, err := h.players.Get(ctx, id)
	return err == nil && player.Deleted && !player.Banned, err
}

// playerOf returns the player of one of the host's users, who has a new one after each deletion.
// With the store's error comes the last that it got to, who may be deleted.
func (h *Hub) playerOf(ctx context.Context, user string) (string, error) {
	if user == "" {
		return "", wire.ErrBadRequest.Errorf("A user needs an ID. A guest has none.")
	}
	for id := h.cookies.PlayerOf(user); ; id = h.cookies.Successor(id) {
		if replaced, err := h.replaced(ctx, id); !replaced {
			return id, err
		}
	}
}

// hasBeen reports whether a user is or was a player. Current is their [Hub.playerOf].
func (h *Hub) hasBeen(user, current, player string) bool {
	id := h.cookies.PlayerOf(user)
	for id != player && id != current {
		id = h.cookies.Successor(id)
	}
	return id == player
}
