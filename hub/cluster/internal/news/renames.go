package news

import (
	"context"
	"encoding/json"

	"github.com/nats-io/nats.go"
)

// rename goes to every node, since a room may run on one that its player is not connected to.
type rename struct {
	Player string   `json:"player"`
	Rooms  []string `json:"rooms"`
}

// Renamed tells the other nodes that these rooms have an old name for a player.
func (n *News) Renamed(player string, rooms []string) {
	data, _ := json.Marshal(rename{player, rooms})  // plain data
	_ = n.conn.Publish(n.subjects+".renamed", data) // if it is lost, a room has the old name until it next loads
}

// ReceiveRenames gives this node's rooms their players' new names. It reads each from the store, since messages from two nodes have no order.
func (n *News) ReceiveRenames(ctx context.Context) error {
	_, err := n.conn.Subscribe(n.subjects+".renamed", func(m *nats.Msg) {
		var r rename
		if json.Unmarshal(m.Data, &r) != nil {
			return
		}
		for _, room := range n.directory.Live(r.Rooms...) {
			if player, _, err := n.players.Get(ctx, r.Player); err == nil {
				room.Rename(r.Player, player.NameOf(r.Player))
			}
		}
	})
	return err
}
