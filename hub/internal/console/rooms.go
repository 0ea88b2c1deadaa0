package console

import (
	"cmp"
	"net/http"

	"github.com/throwdown-games/throwdown/client/wire"
)

// room is a game that is being played.
type room struct {
	ID string `json:"id"`
	wire.Listing
	GameTitle string `json:"game_title"`
	Solo      bool   `json:"solo,omitempty"`
}

// orderRooms breaks ties by id, so that the list is steady.
func orderRooms(a, b room) int {
	return cmp.Or(trueFirst(!a.Solo, !b.Solo), b.Watchers-a.Watchers, cmp.Compare(a.ID, b.ID))
}

func (c *console) rooms(r *http.Request) (any, error) {
	query, err := queryOf(r)
	if err != nil {
		return nil, err
	}
	all := newShortlist(orderRooms)
	for _, part := range c.roomsOfNodes.ask(r.Context(), query) {
		if part == nil {
			all.partial = true
			continue
		}
		all.count += part.Count - len(part.Items)
		for _, item := range part.Items {
			all.add(item)
		}
	}
	return all.list(), nil
}

func (c *console) roomsHere(query string) list[room] {
	found := newShortlist(orderRooms)
	for id, listing := range c.Directory.Running() {
		if game := c.titleOf(listing.Game); matches(query, id, listing.Title, listing.Game, game) {
			found.add(room{id, listing.Listing, game, listing.Solo})
		}
	}
	return found.list()
}

func (c *console) titleOf(game string) string { return cmp.Or(c.titles[game], game) }
