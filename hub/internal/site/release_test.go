package site

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/hub/internal/site/bundle"
	"github.com/throwdown-games/throwdown/web"
)

// Nodes of one release must agree on every name, and on what it names.
func TestTheClientBundlesToTheSameBytesEachTime(t *testing.T) {
	first, err := bundle.Build(web.Files())
	require.NoError(t, err)
	second, err := bundle.Build(web.Files())
	require.NoError(t, err)
	assert.Equal(t, first, second)
}

// node returns what fetches from a site with one drawing module, and the path of its page's script.
func node(t *testing.T, module string) (get func(path string) *httptest.ResponseRecorder, script string) {
	t.Helper()
	s, err := New(nil, "", "")
	require.NoError(t, err)
	s.modules["game.js"] = prepare("game.js", []byte(module))
	mux := http.NewServeMux()
	mux.HandleFunc("/{$}", s.ServePage)
	mux.HandleFunc("/static/bundle/{release}/{file...}", s.ServeBundled)
	get = func(path string) *httptest.ResponseRecorder {
		answer := httptest.NewRecorder()
		mux.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, path, nil))
		return answer
	}
	return get, "/" + regexp.MustCompile(`type="module" src="(.+?)"`).FindStringSubmatch(get("/").Body.String())[1]
}

func TestOnlyAFileOfThisReleaseIsCachedForGood(t *testing.T) {
	get, script := node(t, "new")
	assert.Equal(t, http.StatusOK, get(script).Code)
	assert.Contains(t, get(script).Header().Get("Cache-Control"), "immutable")
	assert.Equal(t, http.StatusNotFound, get(script+"x").Code)
	assert.Equal(t, "no-store", get(script+"x").Header().Get("Cache-Control"))
}

func TestAFileOfAnotherReleaseIsSentRoundAFewTimes(t *testing.T) {
	get, _ := node(t, "new")
	getOld, script := node(t, "old")
	answer := get(script + "?hop=-5")
	for range maxHops {
		require.Equal(t, http.StatusTemporaryRedirect, answer.Code)
		assert.Equal(t, "no-store", answer.Header().Get("Cache-Control"))
		again := script + answer.Header().Get("Location")
		assert.Equal(t, http.StatusOK, getOld(again).Code)
		answer = get(again)
	}
	assert.Equal(t, http.StatusNotFound, answer.Code)
}

func TestAFileIsCompressedOnlyForAClientThatTakesGzip(t *testing.T) {
	for accepted, want := range map[string]string{
		"gzip": "gzip", "br, GZIP , zstd": "gzip", "gzip;q=1.0": "gzip", "gzip; q=0.05, br": "gzip",
		"": "", "br": "", "gzip;q=0": "", "gzip; q=0.000, identity;q=1": "",
	} {
		header := http.Header{}
		newFile("app.js", nil).negotiate(header, &http.Request{Header: http.Header{"Accept-Encoding": {accepted}}})
		assert.Equal(t, want, header.Get("Content-Encoding"), accepted)
	}
}
