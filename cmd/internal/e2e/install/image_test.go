//go:build packages

package install_test

import (
	"crypto/x509"
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

// image is the released image, unpacked.
type image struct {
	root    string
	listing string // of its layer, by tar
	tags    []string
	Config  struct {
		User, WorkingDir      string
		Env, Entrypoint, Cmd  []string
		Volumes, ExposedPorts map[string]struct{}
		Healthcheck           struct {
			Test                           []string
			Interval, Timeout, StartPeriod time.Duration
		}
	}
}

func unpackImage(t *testing.T) *image {
	dir := t.TempDir()
	run(t, dir, "tar", "-xf", released(".image.tar"))
	var manifest []struct {
		Config           string
		RepoTags, Layers []string
	}
	require.NoError(t, json.Unmarshal([]byte(read(t, dir, "manifest.json")), &manifest))
	require.Len(t, manifest, 1)
	require.Len(t, manifest[0].Layers, 1)
	i := &image{root: t.TempDir(), tags: manifest[0].RepoTags}
	require.NoError(t, json.Unmarshal([]byte(read(t, dir, manifest[0].Config)), i))
	i.listing = run(t, i.root, "tar", "--no-same-owner", "-xzvvf", filepath.Join(dir, manifest[0].Layers[0]))
	return i
}

// command runs a program as an engine would: confined to the image's files, as its user, with only its variables and env.
func (i *image) command(t *testing.T, env []string, args ...string) *exec.Cmd {
	user, group, _ := strings.Cut(i.Config.User, ":")
	cmd := command(t, i.root, nil, append([]string{"unshare", "--map-user", user, "--map-group", group, "--root", i.root, "--wd", i.Config.WorkingDir}, args...)...)
	cmd.Env = slices.Concat(i.Config.Env, env)
	return cmd
}

func TestTheImagePlaysPassesItsHealthCheckAndKeepsPlayersInItsVolume(t *testing.T) {
	t.Parallel()
	i := unpackImage(t)
	checkVersion(t, succeed(t, i.command(t, nil, append(i.Config.Entrypoint, "version")...)))
	addr := rig.FreeAddr(t)
	_, port, _ := strings.Cut(addr, ":")
	env, url := []string{"PORT=" + port, "THROWDOWN_HEALTH_ADDR=" + rig.FreeAddr(t)}, "http://"+addr
	checkHealth := func() error { return i.command(t, env, i.Config.Healthcheck.Test[1:]...).Run() }

	server := launch(t, i.command(t, env, slices.Concat(i.Config.Entrypoint, i.Config.Cmd)...))
	awaitReady(t, server, url)
	require.NoError(t, checkHealth())
	player := play(t, url)
	player.Must(t, rig.Renaming("Ada"))
	server.Stop()
	require.NoError(t, server.Err())
	require.Error(t, checkHealth())

	require.Contains(t, i.Config.Volumes, "/data")
	next := unpackImage(t)
	run(t, i.root, "cp", "-a", "data", next.root)
	i, url = next, url+"/games"
	awaitReady(t, launch(t, i.command(t, env, slices.Concat(i.Config.Entrypoint, []string{"serve", "--prefix", "/games"})...)), url)
	require.NoError(t, checkHealth(), "which is not told of the prefix")
	player.Connect(t, url)
	assert.Equal(t, "Ada", player.Me().Name)
}

func TestTheImageHasAnOrdinaryUserAndRootCertificates(t *testing.T) {
	t.Parallel()
	i := unpackImage(t)
	assert.ElementsMatch(t, []string{"throwdown:latest", "throwdown:" + version}, i.tags)
	assert.Equal(t, "65532:65532", i.Config.User)
	assert.Regexp(t, `(?m)^drwx------ 65532/65532 .* data/$`, i.listing)
	assert.Regexp(t, `(?m)^drwxrwxrwt 0/0 .* tmp/$`, i.listing, "a node's backup goes there")
	assert.Regexp(t, `(?m)^-rwxr-xr-x 0/0 .*/throwdown$`, i.listing)

	roots := read(t, i.root, "etc/ssl/certs/ca-certificates.crt")
	assert.True(t, x509.NewCertPool().AppendCertsFromPEM([]byte(roots)))
	assert.Greater(t, strings.Count(roots, "BEGIN CERTIFICATE"), 50)
}

func TestTheDockerfileEndsWithTheImagesSettings(t *testing.T) {
	t.Parallel()
	c := unpackImage(t).Config
	words := func(set map[string]struct{}) string { return strings.Join(slices.Sorted(maps.Keys(set)), " ") }
	list := func(args []string) string { return `["` + strings.Join(args, `","`) + `"]` }
	health := c.Healthcheck
	_, settings, _ := strings.Cut(read(t, clone, "docs/deploy/Dockerfile"), "FROM scratch\nCOPY --from=build /image/ /\n")
	assert.Equal(t, []string{
		"USER " + c.User, "ENV " + strings.Join(c.Env, " "), "WORKDIR " + c.WorkingDir, "VOLUME " + words(c.Volumes), "EXPOSE " + words(c.ExposedPorts),
		fmt.Sprintf("HEALTHCHECK --interval=%s --timeout=%s --start-period=%s %s %s", health.Interval, health.Timeout, health.StartPeriod, health.Test[0], list(health.Test[1:])),
		"ENTRYPOINT " + list(c.Entrypoint), "CMD " + list(c.Cmd),
	}, strings.Split(strings.TrimSpace(settings), "\n"))
}
