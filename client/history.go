package client

import (
	"context"

	"github.com/throwdown-games/throwdown/client/wire"
)

// History returns a page of the player's finished games. Before is empty for
// the newest, and then the [wire.History.Next] of the last page, until that is empty.
func (c *Client) History(ctx context.Context, before string) (wire.History, error) {
	answer, err := c.request(ctx, wire.Request{Op: "history", Before: before})
	if answer.History == nil {
		return wire.History{}, err
	}
	return *answer.History, err
}
