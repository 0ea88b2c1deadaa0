package routers

import (
	"compress/gzip"
	"context"
	"encoding/json"
	"io"
	"log"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client"
	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/rpsls"
	"github.com/throwdown-games/throwdown/hub"
	"github.com/throwdown-games/throwdown/hub/playtest"
)

func TestTheHubPlaysInEachRouter(t *testing.T) {
	for name, mount := range mounts {
		for where, prefix := range map[string]string{"at the root": "", "under a prefix": "/games"} {
			t.Run(name+" "+where, func(t *testing.T) {
				t.Parallel()
				s := serve(t, mount, prefix)
				s.checkPagesAndFiles(t)
				s.checkMatch(t)
				assert.Empty(t, s.warnings(t))
			})
		}
	}
}

// gin's Hijack fails here, so gin does not learn that the connection has gone, and net/http logs its late 200.
func TestGinPlaysBehindAWriterThatHasOnlyUnwrap(t *testing.T) {
	serve(t, func(games http.Handler, prefixed bool) http.Handler { return logging(inGin()(games, prefixed)) }, "").checkMatch(t)
}

func TestAWriterThatHidesTheConnectionIsNamedWithItsCure(t *testing.T) {
	for name, mount := range mounts {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := serve(t, func(games http.Handler, prefixed bool) http.Handler {
				return http.TimeoutHandler(mount(games, prefixed), time.Hour, "")
			}, "")
			_, err := client.Dial(t.Context(), s.url, nil)
			require.ErrorContains(t, err, "it answered 500")
			assert.Regexp(t, `Unwrap\(\) http.ResponseWriter.*cannot be hijacked`, s.warnings(t))
			assert.Contains(t, s.warnings(t), "*http.timeoutWriter")
		})
	}
}

func TestTheGuideQuotesTheseMounts(t *testing.T) {
	guide, err := os.ReadFile("../embedding.md")
	require.NoError(t, err)
	source, err := os.ReadFile("mounts_test.go")
	require.NoError(t, err)
	_, section, _ := strings.Cut(string(guide), "\n## Routers\n")
	section, _, _ = strings.Cut(section, "\n## ")
	quotes := regexp.MustCompile("`((?:router\\.|func ).*?)`").FindAllStringSubmatch(section, -1)
	require.NotEmpty(t, quotes)
	for _, quote := range quotes {
		assert.Contains(t, string(source), quote[1])
	}
}

type site struct {
	games       *hub.Hub
	prefix, url string
	log         string // a file with the warnings of the hub and of net/http
}

func serve(t *testing.T, mount mount, prefix string) site {
	logFile, err := os.Create(filepath.Join(t.TempDir(), "log"))
	require.NoError(t, err)
	t.Cleanup(func() { _ = logFile.Close() })
	games, err := hub.New(hub.Config{
		Games: []engine.Game{rpsls.New()}, DataDir: t.TempDir(), Prefix: prefix,
		Logger: slog.New(slog.NewTextHandler(logFile, &slog.HandlerOptions{Level: slog.LevelWarn})),
	})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, games.Shutdown(context.Background())) })
	server := httptest.NewUnstartedServer(mount(games, prefix != ""))
	server.Config.ErrorLog = log.New(logFile, "", 0)
	server.Start()
	t.Cleanup(server.Close)
	return site{games: games, prefix: prefix, url: server.URL + prefix, log: logFile.Name()}
}

func (s site) warnings(t *testing.T) string {
	text, err := os.ReadFile(s.log)
	require.NoError(t, err)
	return string(text)
}

// get fetches a path as a browser would, and undoes one compression.
func (s site) get(t *testing.T, path string) (status int, header http.Header, body string) {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, s.url+path, nil)
	require.NoError(t, err)
	request.Header.Set("Accept-Encoding", "gzip")
	request.Close = true
	response, err := (&http.Client{Transport: &http.Transport{}}).Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	var reader io.Reader = response.Body
	if response.Header.Get("Content-Encoding") == "gzip" {
		reader, err = gzip.NewReader(reader)
		require.NoError(t, err, path)
	}
	content, err := io.ReadAll(reader)
	require.NoError(t, err, path)
	return response.StatusCode, response.Header, string(content)
}

// checkPagesAndFiles compares what comes through the router with what the bare hub serves uncompressed.
func (s site) checkPagesAndFiles(t *testing.T) {
	_, _, page := s.get(t, "") // a prefix without its slash leads to the lobby
	files := regexp.MustCompile(`(?:src|href)="(static/[^"]+\.(?:js|css))"`).FindAllStringSubmatch(page, -1)
	require.NotEmpty(t, files, "the page names no script or style")
	compressed := []string{"/", "/static/throwdown.js", "/" + files[0][1], "/" + files[len(files)-1][1]}
	for i, path := range append(compressed, "/healthz", "/no/such/page", "/static/none.js") {
		want := httptest.NewRecorder()
		s.games.ServeHTTP(want, httptest.NewRequest(http.MethodGet, s.prefix+path, nil))
		status, header, body := s.get(t, path)
		assert.Equal(t, want.Code, status, path)
		assert.True(t, want.Body.String() == body, "%s begins %.20q", path, body) //nolint:testifylint // a diff would be too long to read
		if i < len(compressed) {
			assert.Equal(t, http.StatusOK, status, path)
			assert.Equal(t, want.Header().Get("Content-Type"), header.Get("Content-Type"), path)
			assert.True(t, header.Get("Content-Encoding") == "gzip" || len(body) < 1024, "%s is not compressed", path)
		}
	}
}

func (s site) checkMatch(t *testing.T) {
	ctx := t.Context()
	dial := func(identityFile string) *client.Client {
		player, err := client.Dial(ctx, s.url, &client.Options{IdentityFile: identityFile})
		require.NoError(t, err)
		t.Cleanup(func() { _ = player.Close() })
		return player
	}
	identityFile := filepath.Join(t.TempDir(), "ada.json")
	ada, bo := dial(identityFile), dial("")
	assert.Equal(t, ada.ID(), dial(identityFile).ID(), "the handshake's cookie keeps the player")

	invite, err := ada.Invite(ctx, "rpsls", nil)
	require.NoError(t, err)
	id, err := bo.Accept(ctx, invite)
	require.NoError(t, err)
	adas, err := client.Watch[rpsls.View](ctx, ada, id)
	require.NoError(t, err)
	bos, err := client.Watch[rpsls.View](ctx, bo, id)
	require.NoError(t, err)
	for round := 1; bos.View().Status != wire.Over; round++ {
		require.NoError(t, adas.Act(ctx, "paper", map[string]int{"round": round}))
		require.NoError(t, bos.Act(ctx, "rock", map[string]int{"round": round}))
	}
	end := playtest.Await(t, adas, time.Minute, func(view wire.Room[rpsls.View]) bool { return view.Record != "" })
	assert.Equal(t, end.You, end.Winner)

	status, _, body := s.get(t, "/api/records/"+end.Record)
	assert.Equal(t, http.StatusOK, status)
	var record engine.Record
	require.NoError(t, json.Unmarshal([]byte(body), &record))
	assert.NoError(t, record.Verify(rpsls.New()))
}
