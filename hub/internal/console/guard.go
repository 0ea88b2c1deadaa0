package console

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/throwdown-games/throwdown/client/wire"
)

const errUnauthorized wire.Code = "unauthorized"

// Guard keeps other sites' pages from using next through an operator's browser, and, given a token, everybody who lacks it.
func Guard(token string, next http.Handler) http.Handler {
	token = strings.TrimSpace(token)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("X-Frame-Options", "DENY")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		switch {
		case r.URL.Path == "/healthz" || r.URL.Path == "/readyz":
			next.ServeHTTP(w, r)
		case fromAnotherSite(r):
			refuse(w, wire.ErrNotAllowed.Errorf("A page of another site may not use the admin listener."))
		case token == "" && mayBeRebound(r):
			refuse(w, wire.ErrNotAllowed.Errorf("Reach the admin listener as localhost or by its IP address. To use another name over plain http, set --admin-token."))
		case token != "" && !carries(r, token):
			// Unlike a cookie, a password that the browser keeps is not sent to the host's other ports.
			w.Header().Set("WWW-Authenticate", `Basic realm="Throwdown: the password is the admin token", charset="UTF-8"`)
			refuse(w, errUnauthorized.Errorf("Give the admin token: in a browser as the password, with any user name, or else as a bearer token."))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// fromAnotherSite treats reads as writes, since a backup or a profile is work. Any site may link to the page or the metrics.
func fromAnotherSite(r *http.Request) bool {
	if r.Method == http.MethodGet && (r.URL.Path == "/" || r.URL.Path == "/metrics") {
		return false
	}
	write := *r
	write.Method = http.MethodPost
	return new(http.CrossOriginProtection).Check(&write) != nil
}

// mayBeRebound reports whether a request may come from a site that has pointed its own name at this listener, and so
// passes for the same origin. Metrics hold no secret, and scripts fetch backups and profiles by any name.
func mayBeRebound(r *http.Request) bool {
	host := strings.TrimSuffix(strings.ToLower((&url.URL{Host: r.Host}).Hostname()), ".")
	if _, err := netip.ParseAddr(host); err == nil || host == "localhost" || r.URL.Path == "/metrics" || overHTTPS(r) {
		return false
	}
	forScripts := r.URL.Path == "/backup" || strings.HasPrefix(r.URL.Path, "/debug/pprof/")
	return !forScripts || fromBrowser(r)
}

// overHTTPS reports whether a certificate has vouched for the name, here or at a proxy. A page cannot forge these headers, and
// over plain http a browser sends a name no Sec-Fetch-Site.
func overHTTPS(r *http.Request) bool {
	site := r.Header.Get("Sec-Fetch-Site")
	return r.TLS != nil || site == "none" || (site == "same-origin" && strings.HasPrefix(r.Referer(), "https://"+r.Host+"/"))
}

// fromBrowser relies on Accept-Language, which a page can change but not remove. Node sends that too, but with a
// Sec-Fetch-Mode and no Sec-Fetch-Site, as no page can.
func fromBrowser(r *http.Request) bool {
	sent := func(header string) bool { return r.Header[header] != nil }
	mozilla := strings.HasPrefix(r.UserAgent(), "Mozilla/") && !strings.Contains(r.UserAgent(), "PowerShell/")
	return mozilla || slices.ContainsFunc([]string{"Origin", "Referer", "Sec-Fetch-Site"}, sent) || (sent("Accept-Language") && !sent("Sec-Fetch-Mode"))
}

func carries(r *http.Request, token string) bool {
	_, given, _ := r.BasicAuth()
	if scheme, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		given = bearer
	}
	got, want := sha256.Sum256([]byte(strings.TrimSpace(given))), sha256.Sum256([]byte(token))
	return subtle.ConstantTimeCompare(got[:], want[:]) == 1
}
