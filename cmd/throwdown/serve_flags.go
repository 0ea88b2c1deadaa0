package main

import (
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/throwdown-games/throwdown/hub"
	"github.com/throwdown-games/throwdown/hub/cluster"
)

type serveCommand struct {
	Addr        string   `default:"127.0.0.1:8080" help:"Where to listen; :8080 opens it to the network."`
	Data        string   `default:"./data" help:"Folder of the store, made on first start. Ignored with --nats."`
	PublicURL   string   `placeholder:"URL" help:"The address that players use, behind a proxy."`
	AllowOrigin []string `placeholder:"URL" help:"Further page origins that may connect."`
	AdminAddr   string   `placeholder:"ADDR" help:"A private listener for /metrics, /debug/pprof/ and /backup."`
	LogFormat   string   `default:"text" help:"The log's format: text or json."`

	Tick      time.Duration `default:"1s" help:"The Tetris tick; other values are for tests and load."`
	Grace     time.Duration `default:"40s" help:"How long a player may be away from a match."`
	Retention days          `default:"30d" help:"How long absent players and finished games are kept."`

	MaxConns          int      `default:"50000" help:"The most connections in all."`
	MaxConnsPerAddr   int      `default:"1000" help:"The most connections from one client address."`
	NewPlayersPerAddr int      `default:"300" help:"The most new players from one client address in a minute."`
	TrustedProxies    []string `default:"127.0.0.0/8,::1" help:"Addresses or ranges whose X-Forwarded-For is believed, or none."`

	NATS natsFlags `embed:""`
}

func (*serveCommand) Help() string {
	return "Example:\n\n  throwdown serve --addr :8080 --data /var/lib/throwdown"
}

func (c *serveCommand) Validate(command *kong.Context) error {
	c.LogFormat = strings.ToLower(strings.TrimSpace(c.LogFormat))
	switch {
	case c.Tick < time.Millisecond:
		return errors.New("--tick must be at least 1ms")
	case c.Grace <= 0:
		return errors.New("--grace must be more than 0")
	case c.Retention <= 0:
		return errors.New("--retention must be more than 0")
	case min(c.MaxConns, c.MaxConnsPerAddr, c.NewPlayersPerAddr) < 1:
		return errors.New("--max-conns, --max-conns-per-addr and --new-players-per-addr must be at least 1")
	case c.LogFormat != "text" && c.LogFormat != "json":
		return errors.New("--log-format must be text or json")
	}
	return c.NATS.parse(command)
}

func (c *serveCommand) config() (hub.Config, error) {
	data, dataErr := filepath.Abs(c.Data)
	proxies, proxiesErr := parseProxies(c.TrustedProxies)
	log := slog.New(slog.NewTextHandler(os.Stderr, nil))
	if c.LogFormat == "json" {
		log = slog.New(slog.NewJSONHandler(os.Stderr, nil))
	}
	config := hub.Config{
		Games: games(c.Tick), DefaultGame: "rpsls", Listed: []string{"tetris"},
		DataDir: data, Retention: time.Duration(c.Retention), Grace: c.Grace,
		PublicURL: c.PublicURL, AllowOrigins: c.AllowOrigin, TrustedProxies: proxies,
		MaxConns: c.MaxConns, MaxConnsPerAddr: c.MaxConnsPerAddr, NewPlayersPerAddr: c.NewPlayersPerAddr,
		Logger: log,
	}
	nats, natsErr := c.NATS.config()
	if nats.URL != "" {
		config.Cluster = cluster.NATS(nats)
	}
	return config, errors.Join(dataErr, proxiesErr, natsErr)
}

func parseProxies(texts []string) ([]netip.Prefix, error) {
	proxies := []netip.Prefix{}
	for _, text := range texts {
		text = strings.TrimSpace(text)
		if addr, err := netip.ParseAddr(text); err == nil {
			proxies = append(proxies, netip.PrefixFrom(addr.Unmap(), addr.Unmap().BitLen()))
		} else if prefix, err := netip.ParsePrefix(text); err == nil {
			proxies = append(proxies, prefix)
		} else if text != "" && !strings.EqualFold(text, "none") {
			return nil, fmt.Errorf("--trusted-proxies: %q is not an IP address or a range such as 10.0.0.0/8", text)
		}
	}
	return proxies, nil
}

// days is a duration that may also be given in days.
type days time.Duration

func (d *days) UnmarshalText(typed []byte) error {
	text := strings.ToLower(strings.TrimSpace(string(typed)))
	if count, inDays := strings.CutSuffix(text, "d"); inDays {
		if n, err := strconv.Atoi(count); err == nil {
			text = fmt.Sprint(24*min(n, 1<<20), "h")
		}
	}
	duration, err := time.ParseDuration(text)
	if err != nil {
		return fmt.Errorf("%q is not a time such as 30d or 12h", typed)
	}
	*d = days(duration)
	return nil
}
