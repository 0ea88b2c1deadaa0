package server

import (
	"fmt"
	"net/http"
	"sync/atomic"
)

// startupHandler answers for a hub that has yet to reach NATS, and passes requests on once it has.
type startupHandler struct {
	prefix string
	next   atomic.Pointer[http.Handler]
}

func (s *startupHandler) setHandler(next http.Handler) { s.next.Store(&next) }

func (s *startupHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch next := s.next.Load(); {
	case next != nil:
		(*next).ServeHTTP(w, r)
	case r.URL.Path == s.prefix+"/healthz":
		fmt.Fprintln(w, "ok")
	default:
		w.Header().Set("Retry-After", "1")
		http.Error(w, "starting: NATS is unreachable, or has no leader", http.StatusServiceUnavailable)
	}
}
