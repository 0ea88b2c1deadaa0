package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/room"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/room/roomstore"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
	"github.com/throwdown-games/throwdown/hub/internal/tournament"
)

const maxKeyBytes = 256

// Match is one to start between your own users.
type Match struct {
	// Key is your own name for it, of up to 256 bytes of UTF-8. No client is ever sent it.
	Key string
	// Game is the game's name.
	Game string
	// Users take the seats in this order.
	Users []User
	// Options that are left out have their defaults.
	Options engine.Options
}

// Room is how a room stands.
type Room struct {
	ID, Game string
	// Key is set if [Hub.StartMatch] made it.
	Key string
	// Seats are in order, from seat "a".
	Seats []Seat
	// Over says that its latest game has ended. In a match, Reason is why, and Record is that game's id.
	Over   bool
	Reason engine.Reason
	Record string
}

// Seat is a player's place in a room.
type Seat struct {
	// Player is their public id, and User their [User.ID], if they have one.
	Player, User, Name string
	// Link is where they play. It holds no secret: [Config.Login] says who has opened it. Without [Config.PublicURL] it is a path.
	Link string
	// Rank is their place, from 1, once a match is over.
	Rank int
}

// StartMatch starts a match, which has no rematch, and returns its room. Calling it again with the
// same key returns the same room for as long as that is kept, so after any error it is safe to try again.
// A refusal matches [wire.ErrBadRequest] or, for a user who is banned or busy, or a key that another match has, [wire.ErrNotAllowed].
func (h *Hub) StartMatch(ctx context.Context, match Match) (Room, error) {
	plan, err := h.plan(ctx, match)
	if err != nil {
		return Room{}, err
	}
	id := h.cookies.RoomOf(match.Key)
	_, _, err = roomstore.Get(ctx, h.store, id)
	if errors.Is(err, store.ErrNotFound) {
		err = h.enrol(ctx, match.Users, plan.Players)
	}
	if err == nil {
		err = h.matchmaking.StartMatch(ctx, id, plan)
	}
	if err != nil {
		return Room{}, err
	}
	stored, _, err := roomstore.Get(ctx, h.store, id)
	if errors.Is(err, store.ErrNotFound) {
		return Room{}, wire.ErrNotAllowed.Errorf("The key %q is that of a match whose game panicked, which has no result.", match.Key)
	} else if err != nil {
		return Room{}, err
	}
	same := stored.Game == match.Game && len(stored.Seats) == len(match.Users) && maps.Equal(stored.Options, plan.Options)
	for i, user := range match.Users {
		same = same && h.hasBeen(user.ID, plan.Players[i], stored.Seats[i].Player)
	}
	if !same {
		return Room{}, wire.ErrNotAllowed.Errorf("The key %q is that of a match with another game, other users or other options.", match.Key)
	}
	return h.Room(ctx, id)
}

func (h *Hub) plan(ctx context.Context, match Match) (plan core.Plan, err error) {
	plan = core.Plan{Game: h.settings.games[match.Game], Key: match.Key}
	switch {
	case h.settings.Login == nil:
		return plan, wire.ErrBadRequest.Errorf("Without Config.Login, no user could take their seat.")
	case match.Key == "" || len(match.Key) > maxKeyBytes || !utf8.ValidString(match.Key): // or it would not come back from the store as it was
		return plan, wire.ErrBadRequest.Errorf("A match needs a key of 1 to %d bytes of UTF-8.", maxKeyBytes)
	case plan.Game == nil || plan.Game.Info().Seats == 0:
		return plan, wire.ErrBadRequest.Errorf("There is no game %.40q with matches here.", match.Game)
	}
	info := plan.Game.Info()
	if fewest := max(2, cmp.Or(info.MinSeats, info.Seats)); len(match.Users) < fewest || len(match.Users) > info.Seats {
		return plan, wire.ErrBadRequest.Errorf("%s takes at least %d users and at most %d, not %d.", info.Title, fewest, info.Seats, len(match.Users))
	}
	for _, user := range match.Users {
		player, err := h.playerOf(ctx, user.ID)
		if err != nil {
			return plan, err
		}
		if slices.Contains(plan.Players, player) {
			return plan, wire.ErrBadRequest.Errorf("Each user of a match needs an ID of their own.")
		}
		plan.Players = append(plan.Players, player)
	}
	plan.Options, err = info.Resolve(match.Options)
	if err != nil {
		return plan, wire.ErrBadRequest.Errorf("%s", err)
	}
	return plan, nil
}

// enrol stores the users who have never come, if they all may play.
func (h *Hub) enrol(ctx context.Context, users []User, players []string) error {
	for i, user := range users {
		player, _, err := h.players.Get(ctx, players[i])
		if err != nil {
			return err
		}
		if player.Barred() != "" {
			return wire.ErrNotAllowed.Errorf("The user %q is banned.", user.ID)
		}
		if err := h.players.OtherMayPlay(ctx, players[i]); err != nil {
			return fmt.Errorf("the user %q: %w", user.ID, err)
		}
		if err := h.players.Admit(ctx, players[i], player, user.ID, user.Name); err != nil {
			return err
		}
	}
	return nil
}

// Room looks a room up by its id. If there is none, the error matches [wire.ErrNotFound].
func (h *Hub) Room(ctx context.Context, id string) (Room, error) {
	if !ids.Valid(id) || tournament.IsID(id) {
		return Room{}, topic.ErrNoTopic
	}
	summary, err := room.Describe(ctx, h.topics, id)
	if errors.Is(err, store.ErrNotFound) {
		return Room{}, topic.ErrNoTopic
	} else if err != nil {
		return Room{}, err
	}
	result, page := cmp.Or(summary.Result, &wire.Result{}), "/match/"+id
	if summary.Solo() {
		page = "/play/" + summary.Game
	}
	found := Room{ID: id, Game: summary.Game, Key: summary.Key, Over: !summary.Ended.IsZero(), Reason: engine.Reason(result.Reason), Record: result.Record}
	for _, seat := range summary.Seats {
		player, _, err := h.players.Get(ctx, seat.Player)
		if err != nil {
			return Room{}, err
		}
		found.Seats = append(found.Seats, Seat{
			Player: seat.Player, User: player.User, Name: cmp.Or(seat.Bot, player.NameOf(seat.Player)),
			Link: h.settings.PublicURL + h.settings.Prefix + page, Rank: result.Ranks[seat.Player],
		})
	}
	return found, nil
}

// EndRoom ends a room's game as abandoned, which gives a result with no winner. It does nothing to a game that is over.
// A room with a host is closed for good. Given a tournament's id, it ends that.
func (h *Hub) EndRoom(ctx context.Context, id string) error { return h.moderation.EndRoom(ctx, id) }
