package matchmaking

import (
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

const (
	// fillWait is how long a match that could start waits for more players.
	fillWait = 3 * time.Second
	// botWait is how long players wait for others before bots fill in, to a table of botTable if the game allows.
	botWait  = 10 * time.Second
	botTable = 4
)

// places is everybody who waits, in the order that they came. It stays small, since a game's players leave it as soon as they fill its seats.
type places struct {
	Places []place `json:"places"`
}

type place struct {
	Player string    `json:"player"`
	Game   string    `json:"game"`
	Since  time.Time `json:"since"`
	// Room is set from when the player is paired until their match is on their list.
	Room string `json:"room,omitempty"`
}

var (
	queues  = store.Kind[places]{Name: "queue", Version: 1}
	queueID = ids.Derive("queue")

	errPaired = wire.ErrNotAllowed.Errorf("An opponent has been found, and your match is about to begin.")
)

func (q places) find(player string) int {
	return slices.IndexFunc(q.Places, func(p place) bool { return p.Player == player })
}

// groups returns those who are paired, by their room.
func (q places) groups() map[string][]place {
	groups := map[string][]place{}
	for _, p := range q.Places {
		if p.Room != "" {
			groups[p.Room] = append(groups[p.Room], p)
		}
	}
	return groups
}

// join adds a player, and takes out those who wait for the same game in vain.
func (q *places) join(player, game string, now time.Time, eligible func(string) bool) error {
	if at := q.find(player); at >= 0 && q.Places[at].Room != "" {
		return errPaired
	} else if at >= 0 && q.Places[at].Game == game {
		return store.ErrUnchanged
	}
	q.Places = slices.DeleteFunc(q.Places, func(p place) bool { return p.Player == player || (p.waitsFor(game) && !eligible(p.Player)) })
	q.Places = append(q.Places, place{Player: player, Game: game, Since: now})
	return nil
}

func (p place) waitsFor(game string) bool { return p.Game == game && p.Room == "" }

// due returns the indexes of those who should be given a match of a game now.
func (q places) due(game engine.Game, now time.Time) (group []int) {
	info := game.Info()
	for i, p := range q.Places {
		if p.waitsFor(info.Name) && len(group) < info.Seats {
			group = append(group, i)
		}
	}
	if len(group) == 0 || len(group) == info.Seats {
		return group
	}
	_, hasBots := game.(engine.BotPlayer)
	waited := now.Sub(q.Places[group[0]].Since)
	if (info.MinSeats > 0 && len(group) >= info.MinSeats && waited >= fillWait) || (hasBots && waited >= botWait) {
		return group
	}
	return nil
}

// pair gives a room to those who are due, if any.
func (q *places) pair(game engine.Game, roomID string, now time.Time) {
	for _, i := range q.due(game, now) {
		q.Places[i].Room = roomID
	}
}

// leave ends a player's wait for a game or, if that is empty, for any.
func (q *places) leave(player, game string) error {
	at := q.find(player)
	switch {
	case at < 0 || (game != "" && q.Places[at].Game != game):
		return store.ErrUnchanged
	case q.Places[at].Room != "":
		return errPaired
	}
	q.Places = slices.Delete(q.Places, at, at+1)
	return nil
}

func (q *places) remove(gone func(place) bool) error {
	if !slices.ContainsFunc(q.Places, gone) {
		return store.ErrUnchanged
	}
	q.Places = slices.DeleteFunc(q.Places, gone)
	return nil
}
