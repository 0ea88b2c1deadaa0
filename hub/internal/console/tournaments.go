package console

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/throwdown-games/throwdown/client/wire"
)

// arena is a tournament that is not over.
type arena struct {
	ID        string      `json:"id"`
	Game      string      `json:"game"`
	GameTitle string      `json:"game_title"`
	Title     string      `json:"title"`
	Code      string      `json:"code"`
	Host      string      `json:"host"`
	Status    wire.Status `json:"status"`
	Players   int         `json:"players"`
}

func (c *console) tournaments(r *http.Request) (any, error) {
	query, err := queryOf(r)
	if err != nil {
		return nil, err
	}
	running, err := c.Tournaments.Running(r.Context())
	found := newShortlist(func(a, b arena) int { return cmp.Or(b.Players-a.Players, cmp.Compare(a.ID, b.ID)) })
	for _, t := range running {
		game := c.titleOf(t.Game)
		if matches(query, t.ID, t.Title, t.Game, game) || strings.EqualFold(strings.ReplaceAll(query, " ", ""), t.Code) {
			found.add(arena{t.ID, t.Game, game, t.Title, t.Code, t.Host, t.Status, t.Players})
		}
	}
	return found.list(), err
}
