package directory

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/top"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
)

// maxListed is how many players, and how many rooms, the lobby holds.
const maxListed = 50

// lobby is built at most once a second, and only after a change. Its crowd sends it from outside the hub goroutine.
type lobby struct {
	games    map[string]wire.Game
	listings map[string]wire.Listing
	running  map[string]core.Listing // the unlisted too

	crowd   topic.Crowd
	alarm   loop.Alarm
	stale   bool
	builtAt time.Time
}

func (d *Directory) openLobby() {
	l := &d.lobby
	l.games, l.listings, l.running = map[string]wire.Game{}, map[string]wire.Listing{}, map[string]core.Listing{}
	for name, game := range d.env.Games {
		l.games[name] = describe(game)
	}
	l.alarm.Ring = func() { d.tell(d.refreshLobby) }
	l.stale = true
	l.alarm.Set(time.Now().Add(time.Second)) // other nodes need this one's rooms, even if nobody watches here
}

func describe(game engine.Game) wire.Game {
	info := game.Info()
	_, bots := game.(engine.BotPlayer)
	described := wire.Game{Title: info.Title, Solo: info.Solo, Seats: info.Seats, MinSeats: info.MinSeats, Bots: bots, Page: info.Page, Module: info.Module != ""}
	if len(info.Options) > 0 {
		described.Options = &wire.Options{}
	}
	for name, option := range info.Options {
		label := info.Labels[name]
		(*described.Options)[name] = wire.Option{
			Title: label.Title, Default: option.Default, Min: option.Min, Max: option.Max, Arena: option.Arena, Off: label.Off, Choices: label.Choices,
		}
	}
	return described
}

func (d *Directory) watchLobby(request *topic.Request) {
	d.refreshLobby()
	d.lobby.crowd.Add(request.Sub, func() { request.Finish(false, nil) })
}

func (d *Directory) unwatchLobby(request *topic.Request) { d.lobby.crowd.Remove(request.Sub) }

// List says what the lobby may show of a room: nothing, if the listing is zero. It does not wait.
func (d *Directory) List(roomID string, listing core.Listing) {
	d.tell(func() {
		d.lobby.running[roomID] = listing
		if listing.Game == "" || listing.Practice {
			delete(d.lobby.running, roomID)
		}
		if listing.Game != "" && (!listing.Solo || slices.Contains(d.env.Listed, listing.Game)) {
			d.lobby.listings[roomID] = listing.Listing
		} else {
			delete(d.lobby.listings, roomID)
		}
		d.lobbyChanged()
	})
}

// Running returns every game that is being played on this node, by room. Practice does not count.
func (d *Directory) Running() (rooms map[string]core.Listing) {
	d.ask(func() { rooms = maps.Clone(d.lobby.running) })
	return rooms
}

// PresenceChanged says that the lobby may have changed on another node. It does not wait.
func (d *Directory) PresenceChanged() { d.tell(d.lobbyChanged) }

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
	lobby := wire.Lobby{Games: l.games, Rooms: mostWatched(d.env.Presence.Share(mostWatched(l.listings)))}
	lobby.Online, lobby.Players = d.env.Presence.First(nil, maxListed)
	view, _ := json.Marshal(lobby) // plain data
	l.crowd.Show(view, nil, "")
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
	first := top.List[ranked]{Limit: maxListed, Order: order}
	for id, listing := range listings {
		first.Offer(ranked{id, listing.Watchers})
	}
	chosen := make(map[string]wire.Listing, len(first.Items))
	for _, entry := range first.Items {
		chosen[entry.id] = listings[entry.id]
	}
	return chosen
}
