package server

import (
	"cmp"
	"net/http"
	"net/url"
)

// redirectToHTTPS sends a request to the same path at origin or, if that is empty, at a port of the host that it names.
func redirectToHTTPS(origin string, port int) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := (&url.URL{Host: r.Host}).Hostname()
		redirectBelow(cmp.Or(origin, httpsOrigin(host, port)), w, r)
	})
}

// underPrefix keeps the root of use when a hub is served under a prefix. Health checks
// need not know the prefix, and a browser, play or bots that is given the bare address is sent on.
func underPrefix(prefix string, next http.Handler) http.Handler {
	if prefix == "" {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/", "/ws":
			redirectBelow(prefix, w, r)
		case "/healthz", "/readyz":
			moved := r.Clone(r.Context())
			moved.URL.Path, moved.URL.RawPath = prefix+r.URL.Path, ""
			next.ServeHTTP(w, moved)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// redirectBelow is temporary, since a browser would remember a lasting one after the flags have changed.
func redirectBelow(base string, w http.ResponseWriter, r *http.Request) {
	rest := url.URL{Path: r.URL.Path, RawPath: r.URL.RawPath, RawQuery: r.URL.RawQuery}
	http.Redirect(w, r, base+rest.RequestURI(), http.StatusTemporaryRedirect)
}
