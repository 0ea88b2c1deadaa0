package hub

import (
	"net/http"
	"strings"
)

// compressOnce hides Accept-Encoding from the routes if middleware has already said, with either header, that it
// sees to compression. Some would compress our compressed files again, and gin's would take their Content-Encoding off.
func compressOnce(w http.ResponseWriter, r *http.Request) *http.Request {
	vary := strings.ToLower(strings.Join(w.Header().Values("Vary"), ","))
	if w.Header().Get("Content-Encoding") == "" && !strings.Contains(vary, "accept-encoding") {
		return r
	}
	r = r.Clone(r.Context())
	r.Header.Del("Accept-Encoding")
	return r
}

// explicitOK sends 200 before a body that has no status. A router's own default may be another: in gin's NoRoute it is 404.
func explicitOK(w http.ResponseWriter) http.ResponseWriter { return &okWriter{ResponseWriter: w} }

type okWriter struct {
	http.ResponseWriter
	hasStatus bool
}

func (w *okWriter) WriteHeader(status int) {
	w.hasStatus = true
	w.ResponseWriter.WriteHeader(status)
}

func (w *okWriter) Write(p []byte) (int, error) {
	if !w.hasStatus {
		w.WriteHeader(http.StatusOK)
	}
	return w.ResponseWriter.Write(p)
}

func (w *okWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
