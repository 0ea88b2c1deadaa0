package gate

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// Proxies are the peers whose forwarding headers are believed.
type Proxies []netip.Prefix

func (p Proxies) trust(addr netip.Addr) bool {
	return slices.ContainsFunc(p, func(prefix netip.Prefix) bool { return prefix.Contains(addr) })
}

// Client returns the first address, counting back from the peer, that is not a trusted proxy's.
func (p Proxies) Client(r *http.Request) netip.Addr {
	client, _ := p.trace(r)
	return client
}

// trace also reports whether that client claims to forward for another.
func (p Proxies) trace(r *http.Request) (client netip.Addr, claimsMore bool) {
	client = parseAddr(r.RemoteAddr)
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		addr := parseAddr(strings.TrimSpace(hop))
		if !p.trust(client) || !addr.IsValid() {
			return client, addr.IsValid()
		}
		client = addr
	}
	return client, false
}

// HTTPS reports whether the client's own connection is encrypted.
func (p Proxies) HTTPS(r *http.Request) bool {
	return r.TLS != nil || (p.trust(parseAddr(r.RemoteAddr)) && strings.EqualFold(r.Header.Get("X-Forwarded-Proto"), "https"))
}

// parseAddr reads an address with or without a port.
func parseAddr(text string) netip.Addr {
	addr, err := netip.ParseAddr(text)
	if err != nil {
		withPort, _ := netip.ParseAddrPort(text)
		addr = withPort.Addr()
	}
	return addr.Unmap().WithZone("")
}
