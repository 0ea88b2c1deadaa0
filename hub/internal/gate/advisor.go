package gate

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/throwdown-games/throwdown/hub/internal/socket"
)

// Advisor logs what handshakes show to be wrong with a server's set-up, each
// with its cure, and each at most once a minute. It is safe for concurrent use.
type Advisor struct {
	Log       *slog.Logger
	Proxies   Proxies
	Origins   Origins
	PublicURL string

	limits sync.Map // a *rate.Sometimes for each message
}

// warn takes one of a fixed set of messages, and details as keys and values, which may be a client's text.
func (a *Advisor) warn(message string, details ...string) {
	limit, _ := a.limits.LoadOrStore(message, &rate.Sometimes{Interval: time.Minute})
	limit.(*rate.Sometimes).Do(func() {
		var args []any
		for _, detail := range details {
			args = append(args, fmt.Sprintf("%.200s", detail))
		}
		a.Log.Warn(message, args...)
	})
}

// Damage returns why a request for the socket cannot be upgraded, or "".
func (a *Advisor) Damage(r *http.Request) (cause string) {
	var cure string
	switch {
	case r.Proto != "HTTP/1.1":
		cause, cure = "is not HTTP/1.1", "speak HTTP/1.1 and pass on Upgrade and Connection. In nginx: proxy_http_version 1.1; "+nginxUpgrade
	case !hasToken(r, "Upgrade", "websocket"):
		cause, cure = "has no Upgrade: websocket header", "pass on Upgrade and Connection. In nginx: "+nginxUpgrade
	case !hasToken(r, "Connection", "upgrade"):
		cause, cure = "has no Connection: upgrade header", "pass on Upgrade and Connection. In nginx: "+nginxUpgrade
	case r.Header.Get("Sec-WebSocket-Key") == "" || r.Header.Get("Sec-WebSocket-Version") == "":
		cause, cure = "has no Sec-WebSocket-Key or no Sec-WebSocket-Version header", "pass on every Sec-WebSocket- header"
	default:
		return ""
	}
	cause = "a WebSocket handshake " + cause
	if IsHandshake(r) || r.Header.Get("Origin") != "" {
		a.warn(cause+"; the proxy in front must "+cure, "peer", r.RemoteAddr, "protocol", r.Proto)
	}
	return cause
}

const nginxUpgrade = "proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection upgrade;"

// IsHandshake reports whether a request set out as a WebSocket handshake, even if it did not arrive whole.
func IsHandshake(r *http.Request) bool {
	return r.Header.Get("Sec-WebSocket-Key") != "" || hasToken(r, "Upgrade", "websocket")
}

func hasToken(r *http.Request, header, token string) bool {
	tokens := strings.Split(strings.Join(r.Header.Values(header), ","), ",")
	return slices.ContainsFunc(tokens, func(t string) bool { return strings.EqualFold(strings.TrimSpace(t), token) })
}

// ForeignOrigin notes a request that [Origins.Allow] refused.
func (a *Advisor) ForeignOrigin(r *http.Request) {
	a.warn("refused a page of another origin; if it is yours, name it with --public-url or --allow-origin, or have the proxy pass on Host",
		"origin", r.Header.Get("Origin"), "host", r.Host)
}

// NotUpgraded notes a handshake that looked whole, and failed all the same.
func (a *Advisor) NotUpgraded(err error) {
	cure := "a proxy must leave its headers as they are"
	if errors.Is(err, socket.ErrNoHijack) {
		cure = "middleware hides the connection, so give its writer the method Unwrap() http.ResponseWriter, or route /ws around it"
	}
	a.warn("cannot upgrade a WebSocket handshake; "+cure, "error", err.Error())
}

// Capped notes a client whom a cap turned away.
func (a *Advisor) Capped(client netip.Addr, refusal *Refusal) {
	a.warn("turned a player away at a cap; "+refusal.cure, "cap", refusal.Cap, "address", client.String())
}

// NewSecureCookie notes a request that is given a Secure cookie. Only a handshake's
// Origin tells how the browser came, since a proxy need not say that it took https.
func (a *Advisor) NewSecureCookie(r *http.Request) {
	if origin := r.Header.Get("Origin"); strings.EqualFold(origin, "http://"+r.Host) {
		a.warn("a page came over plain http, where browsers drop the Secure cookie, so its player is new at each connection; "+
			"redirect http to https, or correct --public-url or the proxy's X-Forwarded-Proto", "origin", origin, "public_url", a.PublicURL)
	}
}

// Inspect looks at a handshake that will succeed, for faults that show only later.
func (a *Advisor) Inspect(r *http.Request) {
	origin, _ := ParseOrigin(r.Header.Get("Origin"))
	client, claimsMore := a.Proxies.trace(r)
	tlsEndedEarlier := r.TLS == nil && origin == "https://"+r.Host
	proxied := tlsEndedEarlier || r.Header.Get("X-Forwarded-Proto")+r.Header.Get("X-Real-IP")+r.Header.Get("Forwarded") != ""
	switch {
	case claimsMore:
		a.warn("a proxy is not trusted, so all its players share one address and its caps; if it is yours, add it to --trusted-proxies",
			"proxy", client.String())
	case proxied && r.Header.Get("X-Forwarded-For") == "":
		a.warn("a proxy sends no X-Forwarded-For, so the caps cannot tell its players apart; have it set that header", "proxy", client.String())
	}
	if a.PublicURL != "" && origin != "" && !slices.Contains(a.Origins, origin) && !isLocal(origin) {
		a.warn("players come by one address, but their links lead to another; if that is out of their reach, set --public-url",
			"origin", origin, "links", a.PublicURL)
	}
}

func isLocal(origin string) bool {
	u, err := url.Parse(origin)
	return err == nil && (u.Hostname() == "localhost" || parseAddr(u.Hostname()).IsLoopback())
}
