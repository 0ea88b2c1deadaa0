package site

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/site/bundle"
	"github.com/throwdown-games/throwdown/web"
)

// maxHops is how often a request for another release's file is sent round again.
const maxHops = 8

// client is built for the first page that a process serves, and shared by its hubs.
var client struct {
	once  sync.Once
	built *bundle.Bundle
	err   error
}

// release is the bundled client as one hub serves it.
type release struct {
	// name is a hash of all that a tab loads, so a file under it never changes.
	name  string
	files map[string]func() *file
}

func (s *Site) newRelease() (*release, error) {
	client.once.Do(func() {
		client.built, client.err = bundle.Build(web.Files())
		s.settled.Store(new(time.Now().Add(bundle.Linger)))
	})
	built, err := client.built, client.err
	if err != nil {
		return nil, fmt.Errorf("cannot bundle the web client: %w", err)
	}
	var hashes strings.Builder
	for _, name := range slices.Sorted(maps.Keys(built.Files)) {
		fmt.Fprintln(&hashes, name, ids.Derive(string(built.Files[name])))
	}
	for _, name := range slices.Sorted(maps.Keys(s.modules)) {
		fmt.Fprintln(&hashes, name, s.modules[name]().etag)
	}
	rel := &release{name: ids.Derive(hashes.String())[:12], files: map[string]func() *file{}}
	for name, content := range built.Files {
		if path.Ext(name) == ".html" {
			content = bytes.Replace(content, []byte(`"static/`+bundle.App), []byte(`"static/`+built.App), 1)
			content = bytes.ReplaceAll(content, []byte(`"static/`), []byte(`"static/bundle/`+rel.name+"/"))
		}
		rel.files[name] = prepare(name, content)
	}
	return rel, nil
}

// Wait returns once the site has left no goroutine running.
func (s *Site) Wait() {
	if settled := s.settled.Load(); settled != nil {
		time.Sleep(time.Until(*settled))
	}
}

// ServeBundled serves a file of the bundle, for a site from [New]. The path values are "release" and "file".
func (s *Site) ServeBundled(w http.ResponseWriter, r *http.Request) {
	rel, err := s.release()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	name, ours := r.PathValue("file"), r.PathValue("release") == rel.name
	if f, exists := rel.files[name]; ours && exists && name != bundle.Page {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
		f().serve(w, r)
		return
	}
	w.Header().Set("Cache-Control", "no-store")
	hop, _ := strconv.ParseUint(r.URL.Query().Get("hop"), 10, 8) // none is 0
	if ours || hop >= maxHops {
		http.NotFound(w, r)
		return
	}
	// While a cluster is being upgraded another node has the file, and a load balancer picks anew for each request.
	w.Header().Set("Location", fmt.Sprintf("?hop=%d", hop+1))
	w.WriteHeader(http.StatusTemporaryRedirect)
}
