package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/throwdown-games/throwdown/cmd/throwdown/internal/certs"
	"github.com/throwdown-games/throwdown/cmd/throwdown/internal/server"
	"github.com/throwdown-games/throwdown/cmd/throwdown/internal/textfile"
	"github.com/throwdown-games/throwdown/hub"
	"github.com/throwdown-games/throwdown/hub/cluster"
)

// gcPercent takes an eighth off the memory of a game or a connection, for CPU that the benchmark cannot detect.
const gcPercent = 70

type serveCommand struct {
	Addr        string   `placeholder:"ADDR" help:"Where to listen; :8080 opens it to the network. By default :PORT if that variable is set, :443 with --tls-domain, or else 127.0.0.1:8080."`
	Data        string   `default:"./data" help:"Folder of the store, made on first start. Ignored with --nats."`
	PublicURL   string   `placeholder:"URL" help:"The address that players use, behind a proxy."`
	Prefix      string   `placeholder:"PATH" help:"Serve under a path, such as /games."`
	AllowOrigin []string `placeholder:"URL" help:"Other sites that may connect, read records and frame the game."`
	AdminAddr   string   `placeholder:"ADDR" help:"A private listener for the console, /metrics, /debug/pprof/ and /backup."`
	AdminToken  string   `placeholder:"TOKEN" help:"A password for that listener, for when it is not on loopback."`
	HealthAddr  string   `placeholder:"ADDR" help:"A plain HTTP listener for /healthz and /readyz alone, which throwdown health asks."`
	LogFormat   string   `default:"text" help:"The log's format: text or json."`

	Tick      time.Duration `default:"1s" help:"The tick of Tetris and Battle; other values are for tests and load."`
	Grace     time.Duration `default:"40s" help:"How long a player may be away from a match."`
	Retention days          `default:"30d" help:"How long absent players and finished games are kept."`

	MaxConns          int      `default:"50000" help:"The most connections in all."`
	MaxConnsPerAddr   int      `default:"1000" help:"The most connections from one client address."`
	NewPlayersPerAddr int      `default:"300" help:"The most new players from one client address in a minute."`
	TrustedProxies    []string `default:"127.0.0.0/8,::1" help:"Addresses or ranges whose X-Forwarded-For is believed, or none."`

	GeneratedNames bool   `help:"Give every player a generated name, which they cannot change."`
	RefuseWords    string `placeholder:"FILE" help:"A file of words that no name or title may have, one to a line."`

	Webhook webhookFlags `embed:""`
	TLS     tlsFlags     `embed:""`
	NATS    natsFlags    `embed:""`

	onPlatform bool // the address came from PORT
}

func (*serveCommand) Help() string {
	return "Examples:\n\n  throwdown serve --addr :8080 --data /var/lib/throwdown\n  throwdown serve --tls-domain games.example.com"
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
	if err := errors.Join(unsetIfEmpty(command, "addr", "data", "admin-token", "tls-directory"), c.NATS.parse(command), c.TLS.parse()); err != nil {
		return err
	}
	if c.TLS.automatic() && len(c.NATS.servers) > 0 {
		return errors.New("--tls-domain is for one machine; in a cluster, end TLS at the load balancer, or give each node --tls-cert and --tls-key")
	}
	return errors.Join(c.parseAddr(), c.parseLinks())
}

func (c *serveCommand) Run(ctx context.Context) error {
	ctx = untilHangUp(ctx)
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	config, err := c.config()
	if err != nil {
		return err
	}
	return server.Run(ctx, server.Config{
		Hub: config, OpenHub: openHub,
		Addr: c.Addr, OnPlatform: c.onPlatform,
		AdminAddr: c.AdminAddr, HealthAddr: c.HealthAddr, RedirectAddr: c.TLS.RedirectAddr,
		ACME: certs.Order{
			Domains: c.TLS.Domains, Directory: c.TLS.directory, DirectoryCA: c.TLS.DirectoryCA, Email: c.TLS.Email,
			Folder: filepath.Join(config.DataDir, "certificates"),
		},
		CertFile: c.TLS.Cert, KeyFile: c.TLS.Key,
		ClusterName: c.NATS.String(), HasWordList: strings.TrimSpace(c.RefuseWords) != "",
	})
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
		Prefix: c.Prefix, PublicURL: c.PublicURL, AllowOrigins: c.AllowOrigin, TrustedProxies: proxies,
		MaxConns: c.MaxConns, MaxConnsPerAddr: c.MaxConnsPerAddr, NewPlayersPerAddr: c.NewPlayersPerAddr,
		GeneratedNames: c.GeneratedNames, AdminToken: strings.TrimSpace(c.AdminToken), Logger: log,
	}
	if path := strings.TrimSpace(c.RefuseWords); path != "" {
		var err error
		config.RefusedWords, err = textfile.ReadWords(path)
		if err != nil {
			return config, fmt.Errorf("--refuse-words: %w", err)
		}
	}
	nats, natsErr := c.NATS.config()
	if nats.URL != "" {
		config.Cluster = cluster.NATS(nats)
	}
	webhookErr := c.Webhook.apply(&config)
	return config, errors.Join(dataErr, proxiesErr, natsErr, webhookErr)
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
