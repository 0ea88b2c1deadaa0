package gate

import (
	"maps"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// Refusal is a cap that was reached.
type Refusal struct {
	// Cap names it for the metrics, and Reason explains it to the player.
	Cap, Reason string
	cure        string // for the operator
}

const unlessProxy = " or, if the address is your proxy's, add it to --trusted-proxies"

// The caps.
var (
	ServerFull     = &Refusal{"max_conns", "The server is full. Trying again soon.", "raise --max-conns and the limit on open files, or add a node"}
	AddressFull    = &Refusal{"address_connections", "There are too many connections from your network.", "raise --max-conns-per-addr" + unlessProxy}
	TooManyPlayers = &Refusal{"address_new_players", "Too many new players have come from your network. Wait a minute.", "raise --new-players-per-addr" + unlessProxy}
)

// Caps bounds connections in all, and connections and new players for each
// client address. An IPv6 /64 counts as one address. It is safe for concurrent use.
type Caps struct {
	MaxConns, ConnsPerAddress, NewPlayersPerMinute int

	mu        sync.Mutex
	conns     int
	addresses map[netip.Prefix]*address
	prunedAt  time.Time
}

type address struct {
	conns      int
	newPlayers *rate.Limiter
}

// lookUp returns nil for a client that is exempt: one on loopback, or with no IP address at all.
func (c *Caps) lookUp(client netip.Addr) *address {
	if client.IsLoopback() || !client.IsValid() {
		return nil
	}
	if now := time.Now(); now.Sub(c.prunedAt) > time.Minute {
		c.prunedAt = now
		maps.DeleteFunc(c.addresses, func(_ netip.Prefix, a *address) bool {
			return a.conns == 0 && a.newPlayers.TokensAt(now) >= float64(c.NewPlayersPerMinute)
		})
	}
	key, _ := client.Prefix(min(64, client.BitLen()))
	if c.addresses == nil {
		c.addresses = map[netip.Prefix]*address{}
	}
	if c.addresses[key] == nil {
		c.addresses[key] = &address{newPlayers: rate.NewLimiter(rate.Limit(c.NewPlayersPerMinute)/60, c.NewPlayersPerMinute)}
	}
	return c.addresses[key]
}

// AdmitPlayer counts a new player, and reports false if the client has made too many.
func (c *Caps) AdmitPlayer(client netip.Addr) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	a := c.lookUp(client)
	return a == nil || a.newPlayers.Allow()
}

// AdmitConn counts a connection until ReleaseConn, or says which cap is reached.
func (c *Caps) AdmitConn(client netip.Addr) *Refusal {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch a := c.lookUp(client); {
	case c.conns >= c.MaxConns:
		return ServerFull
	case a != nil && a.conns >= c.ConnsPerAddress:
		return AddressFull
	case a != nil:
		a.conns++
	}
	c.conns++
	return nil
}

// ReleaseConn undoes AdmitConn.
func (c *Caps) ReleaseConn(client netip.Addr) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if a := c.lookUp(client); a != nil {
		a.conns--
	}
	c.conns--
}
