package console

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/names"
	"github.com/throwdown-games/throwdown/hub/internal/players"
)

// searchTime bounds a search of the stored players, who have no index by name.
const searchTime = 20 * time.Second

type player struct {
	ID string `json:"id"`
	wire.Player
	Online bool `json:"online"`
	Banned bool `json:"banned"`
	// Seen may be out of date by a thirtieth of the retention time.
	Seen time.Time `json:"seen,omitzero"`
	// exact says that the name is all that was searched for.
	exact  bool
	folded string
}

func orderPlayers(a, b player) int {
	return cmp.Or(trueFirst(a.exact, b.exact), trueFirst(a.Online, b.Online), trueFirst(a.Banned, b.Banned), cmp.Compare(a.folded, b.folded), cmp.Compare(a.ID, b.ID))
}

// playerSearch collects the players who match a query.
type playerSearch struct {
	*console
	query string
	found *shortlist[player]
}

func (c *console) players(r *http.Request) (any, error) {
	query, err := queryOf(r)
	if err != nil {
		return nil, err
	}
	among := strings.ToLower(strings.TrimSpace(r.URL.Query().Get("among")))
	if among == "" && query != "" {
		among = "all"
	}
	s := playerSearch{c, query, newShortlist(orderPlayers)}
	switch among {
	case "online", "":
		s.addOnline()
	case "banned":
		err = s.addBanned(r.Context())
	case "all":
		err = s.addAll(r.Context())
	default:
		err = wire.ErrBadRequest.Errorf("The parameter among must be online, banned or all.")
	}
	return s.found.list(), err
}

func (s playerSearch) add(p player) {
	p.folded = names.Fold(p.Name)
	p.exact = p.folded == s.query
	s.found.add(p)
}

// addOnline lists, of more than fit, those with just that name, and then those online longest.
func (s playerSearch) addOnline() {
	if s.query != "" {
		s.addFirst(func(_, name string) bool { return name == s.query })
	}
	s.addFirst(func(id, name string) bool {
		return name != s.query && (strings.Contains(name, s.query) || isTag(s.query, id))
	})
}

func (s playerSearch) addFirst(matches func(id, name string) bool) {
	count, first := s.Backend.First(matches, maxListed)
	s.found.count += count - len(first)
	for id, p := range first {
		s.add(player{ID: id, Player: p, Online: true})
	}
}

func (s playerSearch) addBanned(ctx context.Context) error {
	banned, err := s.Moderation.Banned(ctx)
	for _, p := range banned {
		if matches(s.query, p.ID, p.Name) {
			s.add(player{ID: p.ID, Player: wire.Player{Name: p.Name}, Banned: true})
		}
	}
	return err
}

func (s playerSearch) addAll(ctx context.Context) error {
	if id := strings.ToUpper(s.query); ids.Valid(id) {
		if p, rev, err := s.Players.Get(ctx, id); err != nil {
			return err
		} else if rev != 0 || s.online(id) {
			s.addStored(id, p)
			return nil
		}
	}
	s.addOnline()
	ctx, cancel := context.WithTimeout(ctx, searchTime)
	defer cancel()
	err := s.eachStored(ctx, func(id string, p *players.Player) {
		if matches(s.query, id, p.NameOf(id)) && !s.online(id) {
			s.addStored(id, p)
		}
	})
	if err != nil && ctx.Err() != nil {
		s.found.partial = true
		return nil
	}
	return err
}

// eachStored waits for its turn, so that many searches are no more load than one.
func (c *console) eachStored(ctx context.Context, visit func(id string, p *players.Player)) error {
	select {
	case c.searching <- struct{}{}:
		defer func() { <-c.searching }()
		return c.Players.Each(ctx, visit)
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s playerSearch) addStored(id string, p *players.Player) {
	if !p.Deleted || p.Banned {
		s.add(player{ID: id, Player: wire.Player{Name: p.NameOf(id)}, Online: s.online(id), Banned: p.Banned, Seen: p.Seen})
	}
}

func (c *console) online(id string) bool {
	where := c.Backend.Find(id)
	return where.Here+where.Elsewhere > 0
}
