package main

import (
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func get(t *testing.T, url string) (status int, body string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	require.NoError(t, err)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, string(content)
}

func TestServeWorksFromAnyFolderAndSaysWhereItsDataIs(t *testing.T) {
	s := serve(t, nil)

	status, page := get(t, s.url)
	assert.Equal(t, http.StatusOK, status)
	assert.Contains(t, page, "Throwdown")
	assert.Contains(t, s.banner, filepath.Join(s.Dir, "data"))
	assert.FileExists(t, filepath.Join(s.Dir, "data", "throwdown.db"))
}

func TestAFlagWinsOverTheEnvironment(t *testing.T) {
	assert.Contains(t, serve(t, []string{"THROWDOWN_DATA=from-env"}).banner, "from-env")
	assert.Contains(t, serve(t, []string{"THROWDOWN_DATA=from-env"}, "--data", "from-flag").banner, "from-flag")
}

func TestBadArgumentsGetAClearError(t *testing.T) {
	taken := strings.TrimPrefix(serve(t, nil).url, "http://")
	for args, want := range map[string]string{
		"serv":                  `did you mean "serve"`,
		"serve --adr :0":        `unknown flag --adr, did you mean "--addr"`,
		"serve --tick soon":     `--tick: expected duration`,
		"serve --tick 0s":       "--tick must be at least 1ms",
		"serve --grace 0s":      "--grace must be more than 0",
		"serve --addr 8080":     "as HOST:PORT or :PORT",
		"serve --addr " + taken: "give --addr a free address",
		"serve --addr 127.0.0.1:0 --public-url games.example":            "not an address such as https://",
		"serve --addr 127.0.0.1:0 --allow-origin https://a.example/page": "a scheme and a host alone",
	} {
		stdout, stderr, status := run(t, strings.Fields(args)...)
		assert.NotZero(t, status, args)
		assert.Empty(t, stdout, args)
		assert.Contains(t, stderr, want, args)
	}
}

func TestHelpGivesAnExample(t *testing.T) {
	for _, args := range []string{"", "help", "--help", "serve --help", "help serve"} {
		stdout, _, status := run(t, strings.Fields(args)...)
		assert.Zero(t, status, args)
		assert.Contains(t, stdout, "Example", args)
	}
}
