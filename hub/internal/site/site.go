// Package site serves the browser client's files, compressed once and with ETags.
package site

import (
	"bytes"
	"compress/gzip"
	"html"
	"io/fs"
	"net/http"
	"path"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/throwdown-games/throwdown/hub/internal/ids"
)

const pageName = "index.html"

// contentSecurityPolicy lets the page load nothing but its own files.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"manifest-src 'self'; base-uri 'self'; form-action 'self'; frame-ancestors 'none'"

// The system's own table is not used, since on Windows it may call a script plain text.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".svg": "image/svg+xml",
}

// typeComments matches JSDoc that begins a line, and indentation. Leaving them out takes a fifth off the first load.
var typeComments = regexp.MustCompile(`(?ms)^ *(/\*\*.*?\*/)?`)

// Site is the client's files. It is safe for concurrent use.
type Site struct {
	files map[string]func() *file // each is prepared on first use
}

type file struct {
	name, etag string
	plain      []byte
	gzipped    func() []byte
}

// New reads the files, and tells the page the path that it is under and the origin for links that players share.
func New(files fs.FS, prefix, publicURL string) (*Site, error) {
	s := &Site{files: map[string]func() *file{}}
	return s, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, name)
		if name == pageName {
			content = bytes.Replace(content, []byte(`<base href="`), []byte(`<base href="`+html.EscapeString(prefix)), 1)
			const meta = `<meta name="public-url" content="`
			content = bytes.Replace(content, []byte(meta), []byte(meta+html.EscapeString(publicURL)), 1)
		}
		s.files[name] = sync.OnceValue(func() *file { return newFile(name, content) })
		return err
	})
}

func newFile(name string, content []byte) *file {
	if path.Ext(name) == ".js" {
		content = typeComments.ReplaceAll(content, nil)
	}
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
	w.Header().Set("Cache-Control", "private, no-cache") // it may carry a new player's cookie
	w.Header().Set("Content-Security-Policy", contentSecurityPolicy)
	w.Header().Set("Referrer-Policy", "same-origin") // an invite's address is a secret
	s.files[pageName]().serve(w, r)
}

// ServeFile serves the file named by the path value "file".
func (s *Site) ServeFile(w http.ResponseWriter, r *http.Request) {
	f, exists := s.files[r.PathValue("file")]
	if !exists || f().name == pageName {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Cache-Control", "no-cache")
	f().serve(w, r)
}

func (f *file) serve(w http.ResponseWriter, r *http.Request) {
	header, content, etag := w.Header(), f.plain, f.etag
	header.Add("Vary", "Accept-Encoding")
	if contentType, text := contentTypes[path.Ext(f.name)]; text {
		header.Set("Content-Type", contentType)
		if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
			header.Set("Content-Encoding", "gzip")
			content, etag = f.gzipped(), etag+"-gzip"
		}
	}
	header.Set("ETag", `"`+etag+`"`)
	http.ServeContent(w, r, f.name, time.Time{}, bytes.NewReader(content))
}
