package serve_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

func TestServeWorksFromAnyFolderAndSaysWhereItsDataIs(t *testing.T) {
	s := rig.Serve(t, nil)

	status, page := rig.Get(t, s.URL)
	assert.Equal(t, http.StatusOK, status)
	assert.Contains(t, page, "Throwdown")
	assert.Contains(t, s.Banner, filepath.Join(s.Dir, "data"))
	assert.FileExists(t, filepath.Join(s.Dir, "data", "throwdown.db"))
}

func TestAFlagWinsOverTheEnvironment(t *testing.T) {
	assert.Contains(t, rig.Serve(t, []string{"THROWDOWN_DATA=from-env"}).Banner, "from-env")
	assert.Contains(t, rig.Serve(t, []string{"THROWDOWN_DATA=from-env"}, "--data", "from-flag").Banner, "from-flag")
}

func TestServeStartsWithAnEmptyAddrAndData(t *testing.T) {
	s := rig.Serve(t, nil, "--addr=", "--data=")
	assert.FileExists(t, filepath.Join(s.Dir, "data", "throwdown.db"))
}

func TestBadArgumentsGetAClearError(t *testing.T) {
	taken := strings.TrimPrefix(rig.Serve(t, nil).URL, "http://")
	for args, want := range map[string]string{
		"serv":                  `did you mean "serve"`,
		"serve --adr :0":        `unknown flag --adr, did you mean "--addr"`,
		"serve --tick soon":     `--tick: expected duration`,
		"serve --tick 0s":       "--tick must be at least 1ms",
		"serve --grace 0s":      "--grace must be more than 0",
		"serve --addr 8080":     "as HOST:PORT or :PORT",
		"serve --addr " + taken: "give --addr a free address",
		"serve --addr :99999":   "give --addr a free address",
		"serve --addr 127.0.0.1:0 --public-url games.example":             `--public-url: the public URL "games.example" is not an address such as https://`,
		"serve --addr 127.0.0.1:0 --public-url https://a.example/games":   `to serve under "/games", give that to --prefix`,
		"serve --addr 127.0.0.1:0 --allow-origin https://a.example/page":  `--allow-origin: the allowed origin "https://a.example/page" must be a scheme and a host alone`,
		"serve --addr 127.0.0.1:0 --allow-origin https://a.example:99999": `--allow-origin: the allowed origin "https://a.example:99999" has a port above`,
		"serve --addr 127.0.0.1:0 --prefix /a/../b":                       `--prefix: the prefix "/a/../b" is not a path such as /games`,
	} {
		stdout, stderr, status := rig.Run(t, strings.Fields(args)...)
		assert.NotZero(t, status, args)
		assert.Empty(t, stdout, args)
		assert.Contains(t, stderr, want, args)
	}
}

func TestHelpGivesAnExample(t *testing.T) {
	for _, args := range []string{"", "help", "--help", "serve --help", "help serve"} {
		stdout, _, status := rig.Run(t, strings.Fields(args)...)
		assert.Zero(t, status, args)
		assert.Contains(t, stdout, "Example", args)
	}
}

func TestVariablesWorkAsAnEnvFileLeavesThem(t *testing.T) {
	s := rig.Serve(t, []string{`THROWDOWN_DATA="my games"` + "\r", "THROWDOWN_GRACE= 10s\r", "THROWDOWN_TICK=", "HOME=", "USER="})
	assert.FileExists(t, filepath.Join(s.Dir, "my games", "throwdown.db"))
}
