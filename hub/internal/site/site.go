// Package site serves the browser client, as a bundle and as its sources, compressed once and with ETags.
package site

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"html"
	"io/fs"
	"net/http"
	"path"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/site/bundle"
	"github.com/throwdown-games/throwdown/web"
)

// contentSecurityPolicy lets the page load nothing but its own files.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"frame-src 'self'; manifest-src 'self'; base-uri 'self'; form-action 'self'; frame-ancestors "

// The system's own table is not used, since on Windows it may call a script plain text.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".svg": "image/svg+xml",
	".ts": "text/plain; charset=utf-8", ".map": "application/json",
}

// takesGzip matches an Accept-Encoding that lists gzip, unless its weight is 0.
var takesGzip = regexp.MustCompile(`(?i)\bgzip\s*($|,|;\s*q=[0.]*[1-9])`)

// Site is the client's files. It is safe for concurrent use.
type Site struct {
	// Framers are the origins that may show the page in a frame. Set them before it is served.
	Framers []string

	// Each is prepared on first use.
	page    func() (*file, error)
	release func() (*release, error)
	files   map[string]func() *file
	// modules are the games' own, by file name.
	modules map[string]func() *file
	// settled is when the bundler's last goroutine will have ended, if this site was the one to run it.
	settled atomic.Pointer[time.Time]
}

type file struct {
	name, etag string
	plain      []byte
	gzipped    func() []byte
}

// New returns the players' client. It tells the page the path that it is under and the origin for links that players share.
func New(games map[string]engine.Game, prefix, publicURL string) (*Site, error) {
	s, err := Plain(web.Files())
	if err != nil {
		return nil, err
	}
	for name, game := range games {
		if source := game.Info().Module; source != "" {
			s.modules[name+".js"] = prepare(name+".js", []byte(source))
		}
	}
	s.release = sync.OnceValues(s.newRelease)
	s.page = sync.OnceValues(func() (*file, error) {
		rel, err := s.release()
		if err != nil {
			return nil, err
		}
		const base, meta = `<base href="`, `<meta name="public-url" content="`
		return newFile(bundle.Page, []byte(strings.NewReplacer(
			base, base+html.EscapeString(prefix), meta, meta+html.EscapeString(publicURL),
		).Replace(string(rel.files[bundle.Page]().plain)))), nil
	})
	return s, nil
}

// Plain returns a site that serves files as they are.
func Plain(files fs.FS) (*Site, error) {
	s := &Site{files: map[string]func() *file{}, modules: map[string]func() *file{}}
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, name)
		if name == bundle.Page {
			s.page = sync.OnceValues(func() (*file, error) { return newFile(name, content), nil })
		} else {
			s.files[name] = prepare(name, content)
		}
		return err
	})
	return s, err
}

func prepare(name string, content []byte) func() *file {
	return sync.OnceValue(func() *file { return newFile(name, content) })
}

func newFile(name string, content []byte) *file {
	return &file{name: name, etag: ids.Derive(string(content)), plain: content, gzipped: sync.OnceValue(func() []byte {
		var packed bytes.Buffer
		w, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // nothing fails in memory
		_, _ = w.Write(content)
		_ = w.Close()
		return packed.Bytes()
	})}
}

// ServePage serves the one page, which draws every screen.
func (s *Site) ServePage(w http.ResponseWriter, r *http.Request) {
	if page, ok := s.beginPage(w); ok {
		page.serve(w, r)
	}
}

// ServeNotFound serves the page with status 404, so that it can show a way home.
func (s *Site) ServeNotFound(w http.ResponseWriter, r *http.Request) {
	page, ok := s.beginPage(w)
	if !ok {
		return
	}
	content, _ := page.negotiate(w.Header(), r)
	w.WriteHeader(http.StatusNotFound)
	_, _ = w.Write(content) // fails only if the client has gone
}

// beginPage sets the page's headers. If not ok, it has answered the request.
func (s *Site) beginPage(w http.ResponseWriter) (page *file, ok bool) {
	s.setPageHeaders(w.Header())
	page, err := s.page()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
	return page, err == nil
}

func (s *Site) setPageHeaders(header http.Header) {
	header.Set("Cache-Control", "private, no-cache") // it may carry a player's cookie
	header.Set("Content-Security-Policy", contentSecurityPolicy+cmp.Or(strings.Join(s.Framers, " "), "'none'"))
	header.Set("Referrer-Policy", "same-origin") // an invite's address is a secret
}

// ServeFile serves the file named by the path value "file".
func (s *Site) ServeFile(w http.ResponseWriter, r *http.Request) { serveFrom(s.files, w, r) }

// ServeModule serves a game's drawing module. The path value "file" is the game's name and ".js".
func (s *Site) ServeModule(w http.ResponseWriter, r *http.Request) { serveFrom(s.modules, w, r) }

func serveFrom(files map[string]func() *file, w http.ResponseWriter, r *http.Request) {
	f, exists := files[r.PathValue("file")]
	if !exists {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Cache-Control", "no-cache")
	f().serve(w, r)
}

func (f *file) serve(w http.ResponseWriter, r *http.Request) {
	content, etag := f.negotiate(w.Header(), r)
	w.Header().Set("ETag", `"`+etag+`"`)
	http.ServeContent(w, r, f.name, time.Time{}, bytes.NewReader(content))
}

// negotiate returns the form of the file that suits the request, and describes it in header.
func (f *file) negotiate(header http.Header, r *http.Request) (content []byte, etag string) {
	header.Add("Vary", "Accept-Encoding")
	if contentType, text := contentTypes[path.Ext(f.name)]; text {
		header.Set("Content-Type", contentType)
		if takesGzip.MatchString(r.Header.Get("Accept-Encoding")) {
			header.Set("Content-Encoding", "gzip")
			return f.gzipped(), f.etag + "-gzip"
		}
	}
	return f.plain, f.etag
}
