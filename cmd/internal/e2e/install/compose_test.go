//go:build packages && proxies

package install_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/throwdown-games/throwdown/cmd/internal/child"
	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
	"github.com/throwdown-games/throwdown/cmd/internal/localnats"
)

type composeFile struct {
	Services map[string]service
	Configs  map[string]struct{ Content string }
}

type service struct {
	Image       string
	Command     []string
	Environment map[string]string
	Configs     []struct{ Source, Target string }
}

// The services run as processes, with their own commands, variables and configs. Each HOST:PORT becomes a loopback address.
func TestTheComposeFilesClusterPlaysAndOutlivesANode(t *testing.T) {
	t.Parallel()
	url := "http://" + rig.FreeAddr(t)
	file, local := readCompose(t, map[string]string{"NATS_PASSWORD": "1e5f00d", "PUBLIC_URL": url})
	nats, err := localnats.Binary()
	require.NoError(t, err)
	i := unpackImage(t)

	processes := map[string]*child.Process{}
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(file.Services))) { // nodes first, as no order is promised
		s, dir := file.Services[name], t.TempDir()
		own := strings.NewReplacer("0.0.0.0:4222", local[name+":4222"], "0.0.0.0:6222", local[name+":6222"], `"/data"`, `"`+dir+`"`)
		switch s.Image {
		case "throwdown":
			env := []string{"THROWDOWN_ADDR=" + local[name+":8080"], "THROWDOWN_HEALTH_ADDR=" + rig.FreeAddr(t)}
			for variable, value := range s.Environment {
				env = append(env, variable+"="+value)
			}
			processes[name] = launch(t, i.command(t, env, slices.Concat(i.Config.Entrypoint, i.Config.Cmd)...))
		case "nats:2":
			config := write(t, dir, own.Replace(file.Configs[s.Configs[0].Source].Content))
			s.Command[slices.Index(s.Command, s.Configs[0].Target)] = config
			processes[name] = launch(t, command(t, dir, nil, append([]string{nats}, s.Command...)...))
		case "caddy:2":
			config := write(t, dir, "{\nadmin off\ndefault_bind 127.0.0.1\n}\n"+file.Configs[s.Configs[0].Source].Content)
			env := []string{"HOME=" + dir, "XDG_CONFIG_HOME=" + dir, "XDG_DATA_HOME=" + dir}
			processes[name] = launch(t, command(t, dir, env, "caddy", "run", "--adapter", "caddyfile", "--config", config))
		default:
			require.Fail(t, "an image that this test cannot stand in for", s.Image)
		}
	}
	for _, node := range []string{"node-1", "node-2", "node-3"} {
		awaitReady(t, processes[node], "http://"+local[node+":8080"])
	}
	awaitReady(t, processes["caddy"], url)
	player := play(t, url)
	player.Must(t, rig.Renaming("Ada"))

	processes["node-1"].Kill()
	for range 3 { // so that one try falls on the dead node
		player.Connect(t, url)
		assert.Equal(t, "Ada", player.Me().Name)
	}
}

// readCompose fills in the variables, and returns the address that it gave to each service's HOST:PORT.
func readCompose(t *testing.T, variables map[string]string) (file composeFile, local map[string]string) {
	text := os.Expand(read(t, clone, "docs/deploy/compose.yaml"), func(reference string) string {
		name, _, _ := strings.Cut(reference, ":")
		return variables[name]
	})
	local = map[string]string{}
	text = regexp.MustCompile(`\b(nats|node)-\d:\d+`).ReplaceAllStringFunc(text, func(addr string) string {
		if local[addr] == "" {
			local[addr] = rig.FreeAddr(t)
		}
		return local[addr]
	})
	require.NoError(t, yaml.Unmarshal([]byte(text), &file))
	return file, local
}

func write(t *testing.T, dir, config string) (path string) {
	path = filepath.Join(dir, "config")
	require.NoError(t, os.WriteFile(path, []byte(config), 0o600))
	return path
}
