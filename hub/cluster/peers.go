package cluster

import (
	"context"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/directory"
)

// peers implements [directory.Peers].
type peers struct{ *node }

func (p peers) Follow(player string) (undo func()) { return p.news.Follow(player) }
func (p peers) Queued(player string) string        { return p.queue.Queued(player) }

func (p peers) Present(player string, presence directory.Presence) {
	p.roster.Present(player, presence)
	if (presence.Connections == 0 || presence.Full) && p.Queued(player) != "" {
		p.background.Go(p.queue.Prune)
	}
}

func (p peers) Renamed(player string, rooms []string) {
	p.background.Go(func(context.Context) { p.news.Renamed(player, rooms) })
}

func (p peers) Share(listings map[string]wire.Listing) map[string]wire.Listing {
	return p.leases.Share(listings)
}

func (p peers) Elsewhere(player string) int {
	_, elsewhere, _ := p.roster.Find(player)
	return elsewhere
}

func (p peers) First(prefix string, limit int) (int, map[string]wire.Player) {
	return p.roster.First(prefix, limit)
}

// online asks the other nodes about a player whom the roster lacks, since it runs a little behind.
func (n *node) online(player string) bool {
	here, elsewhere, _ := n.roster.Find(player)
	return here+elsewhere > 0 || n.news.Connected(n.background.Context(), player)
}

func (n *node) eligible(player string) bool {
	_, _, full := n.roster.Find(player)
	return !full && n.online(player)
}
