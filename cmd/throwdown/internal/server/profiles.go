package server

import (
	"net/http"
	"net/http/pprof"
	"runtime"
	"sync"
	"time"
)

func profiles() http.Handler {
	mux := http.NewServeMux()
	for name, profile := range map[string]http.HandlerFunc{
		"": pprof.Index, "profile": pprof.Profile, "symbol": pprof.Symbol, "trace": pprof.Trace,
		"mutex": sampled(1, func(rate int) { runtime.SetMutexProfileFraction(rate) }),
		"block": sampled(int(10*time.Microsecond), runtime.SetBlockProfileRate),
	} {
		mux.Handle("/debug/pprof/"+name, profile)
	}
	return mux
}

// sampled serves a profile that the runtime gathers only during the request, so that it costs nothing otherwise.
func sampled(rate int, setRate func(int)) http.HandlerFunc {
	var oneAtATime sync.Mutex
	return func(w http.ResponseWriter, r *http.Request) {
		oneAtATime.Lock()
		defer oneAtATime.Unlock()
		setRate(rate)
		defer setRate(0)
		pprof.Index(w, r)
	}
}
