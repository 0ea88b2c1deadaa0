package queue

import (
	"slices"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/directory"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// document is everybody who waits, in the order that they came. It stays small, since a game's players leave it as soon as they fill its seats.
type document struct {
	Places []place `json:"places"`
}

type place struct {
	Player string `json:"player"`
	Game   string `json:"game"`
	// Room is set from when the player is paired until their match is on their list.
	Room string `json:"room,omitempty"`
}

var (
	documents  = store.Kind[document]{Name: "queue", Version: 1}
	documentID = ids.Derive("queue")
)

func (d document) find(player string) int {
	return slices.IndexFunc(d.Places, func(p place) bool { return p.Player == player })
}

// groups returns those who are paired, by their room.
func (d document) groups() map[string][]place {
	groups := map[string][]place{}
	for _, p := range d.Places {
		if p.Room != "" {
			groups[p.Room] = append(groups[p.Room], p)
		}
	}
	return groups
}

// join adds a player and, if that fills the game's seats, pairs its players for a room.
func (d *document) join(player string, game engine.Info, roomID string, eligible func(string) bool) error {
	if at := d.find(player); at >= 0 && d.Places[at].Room != "" {
		return directory.ErrPaired
	} else if at >= 0 && d.Places[at].Game == game.Name {
		return store.ErrUnchanged
	}
	waits := func(p place) bool { return p.Game == game.Name && p.Room == "" }
	d.Places = slices.DeleteFunc(d.Places, func(p place) bool { return p.Player == player || (waits(p) && !eligible(p.Player)) })
	d.Places = append(d.Places, place{Player: player, Game: game.Name})
	var waiting []*place
	for i, p := range d.Places {
		if waits(p) {
			waiting = append(waiting, &d.Places[i])
		}
	}
	if len(waiting) >= game.Seats {
		for _, p := range waiting[:game.Seats] {
			p.Room = roomID
		}
	}
	return nil
}

// leave ends a player's wait for a game or, if that is empty, for any.
func (d *document) leave(player, game string) error {
	at := d.find(player)
	switch {
	case at < 0 || (game != "" && d.Places[at].Game != game):
		return store.ErrUnchanged
	case d.Places[at].Room != "":
		return directory.ErrPaired
	}
	d.Places = slices.Delete(d.Places, at, at+1)
	return nil
}

func (d *document) remove(gone func(place) bool) error {
	if !slices.ContainsFunc(d.Places, gone) {
		return store.ErrUnchanged
	}
	d.Places = slices.DeleteFunc(d.Places, gone)
	return nil
}
