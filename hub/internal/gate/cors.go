package gate

import "net/http"

// Share lets the pages of allowed origins read what next answers to a GET. It never allows
// credentials, so they can read only what anybody could, and nothing that a cookie opens.
func (a *Advisor) Share(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header, origin := w.Header(), r.Header.Get("Origin")
		asked := r.Header.Get("Access-Control-Request-Method")
		preflight := r.Method == http.MethodOptions && reads(asked)
		if IsHandshake(r) || (!preflight && !reads(r.Method)) {
			next.ServeHTTP(w, r)
			return
		}
		if len(a.Origins) > 0 {
			header.Add("Vary", "Origin")
		}
		switch {
		case origin == "":
		case !a.Origins.Allow(r):
			a.ForeignOrigin(r)
		case preflight: // many a site adds its own headers to every fetch
			header.Set("Access-Control-Allow-Origin", origin)
			header.Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
			header.Set("Access-Control-Max-Age", "600")
			w.WriteHeader(http.StatusNoContent)
			return
		default:
			header.Set("Access-Control-Allow-Origin", origin)
		}
		next.ServeHTTP(w, r)
	})
}

func reads(method string) bool { return method == http.MethodGet || method == http.MethodHead }
