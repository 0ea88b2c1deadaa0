package playtest

import (
	"context"
	"encoding/json"
	"slices"
	"testing"
	"time"

	"github.com/throwdown-games/throwdown/client"
	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
)

// startTime is ample for a countdown on a busy machine.
const startTime = time.Minute

// Match starts a match, and returns each player's room once any countdown is over. The players take the seats in order,
// and the first is the host if the game has one. S is the type of the game's view, and nil options mean the defaults.
func Match[S any](s *Server, game string, options map[string]int, players ...*client.Client) []*client.Room[S] {
	t := s.t
	t.Helper()
	hosted := s.infoFor(game, len(players)).MinSeats > 0
	var id, invite string
	var err error
	if hosted {
		id, invite, err = players[0].Host(t.Context(), game, options)
	} else {
		invite, err = players[0].Invite(t.Context(), game, options)
	}
	check(t, "invite to "+game, err)
	for _, player := range players[1:] {
		id, err = player.Accept(t.Context(), invite)
		check(t, "take a seat", err)
	}
	rooms := make([]*client.Room[S], len(players))
	for i, player := range players {
		rooms[i], err = client.Watch[S](t.Context(), player, id)
		check(t, "watch the room", err)
	}
	if hosted {
		check(t, "start the game", rooms[0].Start(t.Context()))
	}
	for _, room := range rooms {
		Await(t, room, startTime, func(view wire.Room[S]) bool { return view.Status == wire.Playing || view.Status == wire.Over })
	}
	return rooms
}

// infoFor describes a game that so many can play.
func (s *Server) infoFor(game string, players int) engine.Info {
	s.t.Helper()
	i := slices.IndexFunc(s.config.Games, func(g engine.Game) bool { return g.Info().Name == game })
	if i < 0 {
		s.t.Fatalf("playtest: the config has no game named %q", game)
	}
	info := s.config.Games[i].Info()
	switch {
	case info.Seats == 0:
		s.t.Fatalf("playtest: %s has no matches; play it with client.Open", game)
	case info.MinSeats == 0 && players != info.Seats:
		s.t.Fatalf("playtest: %s takes %d players, not %d", game, info.Seats, players)
	case players < info.MinSeats || players > info.Seats:
		s.t.Fatalf("playtest: %s takes %d to %d players, not %d", game, info.MinSeats, info.Seats, players)
	}
	return info
}

// Await returns the room's view as soon as it is one that is wanted, which may be at once.
// If none comes within the time, the test ends and shows the last view. Like any feed, it may skip a view that soon passes.
func Await[S any](t testing.TB, room *client.Room[S], within time.Duration, wanted func(wire.Room[S]) bool) wire.Room[S] {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), within)
	defer cancel()
	for {
		if view := room.View(); wanted(view) {
			return view
		}
		if _, err := room.Next(ctx); err != nil {
			last, _ := json.Marshal(room.View())
			t.Fatalf("playtest: the wanted view did not come within %v: %v; the last was %s", within, err, last)
		}
	}
}
