package hub

import (
	"context"
	"errors"
	"maps"
	"runtime/debug"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/players"
)

// User is someone whom [Config.Login] has recognised.
type User struct {
	// ID is your own id for them. It is stored, but no client is ever sent it.
	ID string
	// Name is what they are called until they choose another. One that is not a valid name is ignored.
	Name string
}

// Player is how a player stands.
type Player struct {
	// ID is their public id, and User their [User.ID], unless they are a guest.
	ID, User, Name string
	Online, Banned bool
	// Rooms are the ids of those in which they have a seat: their solo games, their matches, and those that ended in the last ten minutes.
	Rooms []string
}

// Player looks a player up by their public id. If there is none, the error matches [wire.ErrNotFound].
func (h *Hub) Player(ctx context.Context, id string) (Player, error) {
	player, rev, err := h.players.Get(ctx, id)
	if err != nil {
		return Player{}, err
	}
	online := h.players.Online(ctx, id)
	if player.Deleted || (rev == 0 && !online) {
		return Player{}, wire.ErrNotFound.Errorf("There is no such player.")
	}
	me, _ := player.View(id, h.players.Name, time.Now())
	return Player{ID: id, User: player.User, Name: me.Name, Online: online, Banned: player.Banned, Rooms: slices.Sorted(maps.Keys(me.Rooms))}, nil
}

// PlayerOf is [Hub.Player] for one of your users, by their [User.ID].
func (h *Hub) PlayerOf(ctx context.Context, user string) (Player, error) {
	id, err := h.playerOf(ctx, user)
	if err != nil {
		return Player{}, err
	}
	found, err := h.Player(ctx, id)
	if err == nil {
		found.User = user // which one who was banned before they came has not stored
	}
	return found, err
}

// Ban closes a user's connections and refuses their next, even if they have never come. They forfeit their matches.
func (h *Hub) Ban(ctx context.Context, user string) error {
	return h.moderate(ctx, user, func(ctx context.Context, id string) error {
		if err := h.players.Update(ctx, id, func(*players.Player) error { return nil }); err != nil { // which stores one who has never come
			return err
		}
		return h.moderation.Ban(ctx, id) // to which one who is deleted by now, and so was banned before, is unknown
	})
}

// Unban lets a user connect again.
func (h *Hub) Unban(ctx context.Context, user string) error {
	return h.moderate(ctx, user, h.moderation.Unban)
}

// Delete closes a user's connections, and takes their name out of every view and record. If
// [Config.Login] lets them in again they are a new player, unless they were banned.
func (h *Hub) Delete(ctx context.Context, user string) error {
	return h.moderate(ctx, user, h.moderation.Delete)
}

// moderate acts on a user's player. One who is unknown is no error.
func (h *Hub) moderate(ctx context.Context, user string, act func(ctx context.Context, id string) error) error {
	id, err := h.playerOf(ctx, user)
	if err == nil {
		err = act(ctx, id)
	}
	if errors.Is(err, wire.ErrNotFound) {
		return nil
	}
	return err
}

// Access is what [Config.Allow] is asked about.
type Access struct {
	// Player is the public id of whoever asks, and User their [User.ID], unless they are a guest.
	Player, User string
	// Room is the id of a room or a tournament. That of a challenge's room is known before the room exists.
	// It is empty for one who would make a challenge or an invite, queue for a match, or host a tournament.
	Room string
	// Join says that they would play there, and not only watch.
	Join bool
}

// access implements [session.Guard].
type access struct{ *Hub }

func (h access) Allows(ctx context.Context, player, user, topic string, join bool) bool {
	defer h.survive("Allow")
	return h.settings.Allow(ctx, Access{Player: player, User: user, Room: topic, Join: join})
}

// survive is deferred, and keeps a panic in one of the host's functions from ending the process.
func (h *Hub) survive(function string, details ...any) {
	if cause := recover(); cause != nil {
		h.settings.Logger.Error(function+" panicked", append(details, "error", cause, "stack", string(debug.Stack()))...)
	}
}
