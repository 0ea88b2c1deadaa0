package directory

import (
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/room"
)

// Presence is what one node knows of a player who is connected to it.
type Presence struct {
	wire.Player
	Connections int       `json:"connections"`
	Since       time.Time `json:"since"`
	// Full says that the player has too many matches for another.
	Full bool `json:"full,omitempty"`
}

// Peers is the whole of a cluster, this node included. Only Follow may wait.
type Peers interface {
	// Follow has changes to a player, wherever they are made, passed to Update until it is undone.
	Follow(player string) (undo func())
	// Present says how a player is connected here. With no connections, they have gone.
	Present(player string, presence Presence)
	// Renamed tells the other nodes, which may be running these rooms.
	Renamed(player string, rooms []string)
	// Share offers this node's listings, and returns those of all nodes.
	Share(listings map[string]wire.Listing) map[string]wire.Listing

	// Elsewhere counts a player's connections to other nodes.
	Elsewhere(player string) int
	// First counts who is online, and returns those online longest whose folded names have the prefix.
	First(prefix string, limit int) (online int, players map[string]wire.Player)
	// Queued returns the game that a player waits for, if any.
	Queued(player string) string
}

// present tells the peers of a member who has arrived.
func (d *Directory) present(m *Member) {
	if d.peers != nil && m.arrival != nil {
		d.peers.Present(m.ID, Presence{Player: m.entry, Connections: m.connections, Since: m.since, Full: m.Player().MayPlay() != nil})
	}
}

// PeersChanged says that the lobby may have changed on another node.
func (d *Directory) PeersChanged() { d.tell(d.lobbyChanged) }

// QueueChanged returns once the connections of these players have been sent their place in the peers' queue.
func (d *Directory) QueueChanged(players []string) {
	d.ask(func() {
		for _, id := range players {
			if m := d.members[id]; m != nil && m.arrival != nil {
				m.queue = d.peers.Queued(id)
				m.show()
			}
		}
	})
}

// Live returns those of the rooms that are in memory.
func (d *Directory) Live(ids ...string) (rooms []*room.Room) {
	d.ask(func() {
		for _, id := range ids {
			if r := d.rooms[id]; r != nil {
				rooms = append(rooms, r)
			}
		}
	})
	return rooms
}

// TenureChanged has every room look at its node's lease.
func (d *Directory) TenureChanged() {
	d.tell(func() {
		for _, r := range d.rooms {
			r.Recheck()
		}
	})
}
