package directory

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/room"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
)

// lobby is built at most once a second, and only after a change. Its crowd sends it from outside the hub goroutine.
type lobby struct {
	games      map[string]wire.Game
	listedSolo []string
	listings   map[string]wire.Listing

	crowd   topic.Crowd
	alarm   loop.Alarm
	stale   bool
	builtAt time.Time
}

func (d *Directory) openLobby(listedSolo []string) {
	l := &d.lobby
	l.games, l.listedSolo, l.listings = map[string]wire.Game{}, listedSolo, map[string]wire.Listing{}
	for name, game := range d.env.Games {
		info := game.Info()
		l.games[name] = wire.Game{Title: info.Title, Solo: info.Solo, Seats: info.Seats, Page: info.Page}
	}
	l.alarm.Ring = func() { d.tell(d.refreshLobby) }
	if l.stale = true; d.peers != nil { // whose lobbies need this node's rooms, even if nobody watches here
		l.alarm.Set(time.Now().Add(time.Second))
	}
}

// WatchLobby subscribes a connection to the lobby, and then calls watching, which must not wait.
func (d *Directory) WatchLobby(sub *topic.Sub, watching func()) {
	d.tell(func() {
		d.refreshLobby()
		d.lobby.crowd.Add(sub, watching)
	})
}

// UnwatchLobby undoes WatchLobby.
func (d *Directory) UnwatchLobby(sub *topic.Sub) { d.lobby.crowd.Remove(sub) }

func (d *Directory) setListing(roomID string, listing room.Listing) {
	l := &d.lobby
	if listing.Game != "" && (!listing.Solo || slices.Contains(l.listedSolo, listing.Game)) {
		l.listings[roomID] = listing.Listing
	} else {
		delete(l.listings, roomID)
	}
	d.lobbyChanged()
}

func (d *Directory) lobbyChanged() {
	if l := &d.lobby; !l.stale {
		l.stale = true
		l.alarm.Set(l.builtAt.Add(time.Second))
	}
}

func (d *Directory) refreshLobby() {
	l, now := &d.lobby, time.Now()
	if !l.stale || now.Sub(l.builtAt) < time.Second {
		return
	}
	l.stale, l.builtAt = false, now
	l.alarm.Set(time.Time{})
	lobby := wire.Lobby{Games: l.games, Rooms: mostWatched(l.listings)}
	if lobby.Online, lobby.Players = d.first("", maxListed); d.peers != nil {
		lobby.Rooms = mostWatched(d.peers.Share(lobby.Rooms))
	}
	view, _ := json.Marshal(lobby) // plain data
	l.crowd.Show(view, "")
}

// mostWatched breaks ties by id, so that the choice is steady from one second to the next.
func mostWatched(listings map[string]wire.Listing) map[string]wire.Listing {
	type ranked struct {
		id       string
		watchers int
	}
	order := func(a, b ranked) int {
		if a.watchers != b.watchers {
			return b.watchers - a.watchers
		}
		return cmp.Compare(a.id, b.id)
	}
	top := Top[ranked]{Limit: maxListed, Order: order}
	for id, listing := range listings {
		top.Offer(ranked{id, listing.Watchers})
	}
	chosen := make(map[string]wire.Listing, len(top.Items))
	for _, entry := range top.Items {
		chosen[entry.id] = listings[entry.id]
	}
	return chosen
}
