package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/backend"
	"github.com/throwdown-games/throwdown/hub/internal/gate"
	"github.com/throwdown-games/throwdown/hub/internal/room/roomstore"
)

// Config sets up a [Hub]. Only Games, and DataDir or Cluster, are required.
type Config struct {
	// Games are the games to host.
	Games []engine.Game
	// DefaultGame is the game of a challenge that names none. The default is the first that has matches.
	DefaultGame string
	// Listed names the games whose solo rooms the lobby lists. Matches are always listed.
	Listed []string

	// DataDir is the folder of the embedded store. It is made if it is missing.
	DataDir string
	// Cluster, if set, makes the hub one node of many, and DataDir is ignored. Package cluster provides one.
	Cluster Cluster
	// Retention is how long absent players and finished games are kept. The default is 30 days.
	Retention time.Duration
	// Grace is how long a player may be away from a match. The default is 40 seconds.
	Grace time.Duration

	// Prefix is the path under which the hub is mounted, such as "/games" for
	// mux.Handle("/games/", hub). The hub strips it from requests itself.
	Prefix string
	// PublicURL is the origin that players use, such as "https://games.example.com",
	// for links and as an allowed origin. With https, cookies are Secure.
	PublicURL string
	// AllowOrigins are further origins whose pages may connect, import the connection
	// module, fetch records, and show the hub's pages in a frame.
	AllowOrigins []string
	// TrustedProxies are the peers whose X-Forwarded-For and X-Forwarded-Proto
	// are believed. Nil means loopback, and an empty slice none.
	TrustedProxies []netip.Prefix

	// MaxConns caps all WebSocket connections. The default is 50,000.
	MaxConns int
	// MaxConnsPerAddr caps those of one client address that is not loopback. The default is 1,000.
	MaxConnsPerAddr int
	// NewPlayersPerAddr caps the new players of one such address in a minute. The default is 300.
	NewPlayersPerAddr int

	// GeneratedNames keeps players from choosing a name, and hides those that they have chosen.
	GeneratedNames bool
	// RefusedWords may not stand as words in a name or a title, in any letter case, width or accents, and with any separators.
	// A "*" at either end of one lets it be part of a longer word there.
	RefusedWords []string

	// Login, if set, says who makes a request for a page or a socket, in place of
	// the anonymous cookie. An error refuses the request with 401, and a User with
	// no ID is an anonymous guest. It is called concurrently, and not again while a socket stays open.
	// The token that a page gives to the connection module comes as "Authorization: Bearer".
	Login func(*http.Request) (User, error)
	// Allow, if set, decides who may watch a room or a tournament, and who may play anything but a solo game. It is not asked
	// about those who already have a place there, as in a match that you started. It is called concurrently, and its context ends after 10 s.
	Allow func(context.Context, Access) bool
	// Deliver, if set, is given each finished game at least once, in no fixed order. Until it returns nil it is called
	// again, after a crash too, and in a cluster perhaps on another node, so every node must set it.
	// It is called concurrently. Its context ends after 30 s or at Shutdown, which waits for it.
	Deliver func(context.Context, Result) error
	// OnResult, if set, is called once a finished game has been saved, each time on
	// a goroutine of its own. Shutdown waits for it; a crash at that moment loses the call.
	OnResult func(Result)

	// AdminToken, if set, is what [Hub.Admin] asks of every request but a health
	// check: as a bearer token, or as the password of basic authentication.
	AdminToken string

	// Logger takes the server's log. The default is [slog.Default].
	Logger *slog.Logger
}

// Cluster is a way to join other hubs. Only package cluster implements it.
type Cluster interface{ backend.Connector }

// settings is a Config that has been checked and has its defaults.
type settings struct {
	Config
	games   roomstore.Games
	origins gate.Origins
}

func (c Config) resolve() (*settings, error) {
	if c.Retention < 0 || c.Grace < 0 || c.MaxConns < 0 || c.MaxConnsPerAddr < 0 || c.NewPlayersPerAddr < 0 {
		return nil, errors.New("no time or cap in the config may be negative")
	}
	c.Retention, c.Grace = cmp.Or(c.Retention, 30*24*time.Hour), cmp.Or(c.Grace, 40*time.Second)
	c.MaxConns, c.MaxConnsPerAddr, c.NewPlayersPerAddr = cmp.Or(c.MaxConns, 50_000), cmp.Or(c.MaxConnsPerAddr, 1000), cmp.Or(c.NewPlayersPerAddr, 300)
	c.Logger = cmp.Or(c.Logger, slog.Default())
	if c.Cluster == nil {
		c.Cluster = backend.Local(c.DataDir)
	}
	if c.TrustedProxies == nil {
		c.TrustedProxies = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("::1/128")}
	}
	c.Prefix = strings.TrimSuffix(c.Prefix, "/")
	if !plainPath.MatchString(c.Prefix) {
		return nil, fmt.Errorf("the prefix %q is not a path such as /games", c.Prefix)
	}
	s := &settings{Config: c, games: roomstore.Games{}}
	return s, errors.Join(s.resolveGames(), s.resolveOrigins())
}

func (s *settings) resolveOrigins() (err error) {
	if s.PublicURL != "" {
		s.PublicURL, err = gate.ParseOrigin(s.PublicURL)
		if err != nil {
			return fmt.Errorf("the public URL %w", err)
		}
		s.origins = append(s.origins, s.PublicURL)
	}
	s.AllowOrigins = slices.Clone(s.AllowOrigins)
	for i, text := range s.AllowOrigins {
		origin, err := gate.ParseOrigin(text)
		if err != nil {
			return fmt.Errorf("the allowed origin %w", err)
		}
		// No browser sends such an origin, and one in frame-ancestors voids that whole directive.
		if strings.ContainsFunc(origin, func(r rune) bool { return r > unicode.MaxASCII }) {
			return fmt.Errorf("the allowed origin %q must be in ASCII, with xn-- as in the page's location.origin", text)
		}
		s.AllowOrigins[i], s.origins = origin, append(s.origins, origin)
	}
	return nil
}

func (s *settings) resolveGames() error {
	if len(s.Games) == 0 {
		return errors.New("the config has no games")
	}
	for _, game := range s.Games {
		info := game.Info()
		if err := checkGame(game); err != nil {
			return fmt.Errorf("the game %q %w", info.Name, err)
		}
		if s.games[info.Name] != nil {
			return fmt.Errorf("two games are named %q", info.Name)
		}
		s.games[info.Name] = game
		if s.DefaultGame == "" && info.Seats > 0 {
			s.DefaultGame = info.Name
		}
	}
	for _, name := range append([]string{s.DefaultGame}, s.Listed...) {
		if name != "" && s.games[name] == nil {
			return fmt.Errorf("the config names the game %q, which is not among its games", name)
		}
	}
	return nil
}

var (
	gameName  = regexp.MustCompile(`^[a-z0-9_-]{1,32}$`)
	plainPath = regexp.MustCompile(`^(/[\w~-][\w.~-]*)*/?$`)
)

func checkGame(game engine.Game) error {
	switch info := game.Info(); {
	case !gameName.MatchString(info.Name):
		return errors.New("needs a name of 1 to 32 of a-z, 0-9, - and _")
	case !plainPath.MatchString(info.Page):
		return errors.New("needs a page that is a path on this site, such as /tictactoe/")
	}
	return engine.Validate(game)
}
