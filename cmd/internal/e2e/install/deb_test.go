//go:build packages

package install_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

func TestTheDebInstallsAServiceThatPlaysAndKeepsItsDataAndSettings(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	run(t, root, "sh", "-c", "mkdir -p etc var/lib/dpkg && touch etc/passwd etc/group")
	// The scripts run outside the scratch root, and are told of it by DPKG_ROOT.
	dpkg := func(args ...string) string {
		return run(t, root, append([]string{"unshare", "--map-root-user", "dpkg", "--root=" + root, "--log=/dev/null",
			"--force-script-chrootless", "--force-bad-path", "--force-depends"}, args...)...)
	}
	assert.Contains(t, dpkg("--install", released(".deb")), "systemctl enable --now throwdown")
	assert.Contains(t, dpkg("--status", "throwdown"), "\nVersion: 1.2.3~rc.1\n", "which sorts before 1.2.3")

	unit := read(t, root, "usr/lib/systemd/system/throwdown.service")
	setting := func(name string) string {
		line := regexp.MustCompile(`(?m)^` + name + `=-?(.*)$`).FindStringSubmatch(unit)
		require.NotNil(t, line, name)
		return line[1]
	}
	assert.NotContains(t, unit, "example.com")
	assert.Contains(t, setting("RestrictAddressFamilies"), "AF_NETLINK", "which net.Interfaces needs, to find the LAN address")
	assert.Regexp(t, "^"+setting("User")+":.*:/usr/sbin/nologin\n$", read(t, root, "etc/passwd"))
	settings := filepath.Join(root, setting("EnvironmentFile"))
	info, err := os.Stat(settings)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())

	start, addr := strings.Fields(strings.ReplaceAll(" "+setting("ExecStart"), " /", " "+root+"/")), rig.FreeAddr(t)
	checkVersion(t, run(t, root, start[0], "version"))
	server := launch(t, command(t, root, []string{"THROWDOWN_ADDR=" + addr}, start...))
	awaitReady(t, server, "http://"+addr)
	play(t, "http://"+addr)
	server.Stop()

	require.NoError(t, os.WriteFile(settings, []byte("THROWDOWN_GRACE=1m\n"), 0o600))
	dpkg("--install", released(".deb"))
	assert.Equal(t, "THROWDOWN_GRACE=1m\n", read(t, settings))

	dpkg("--purge", "throwdown")
	assert.NoFileExists(t, start[0])
	assert.NoFileExists(t, settings)
	assert.FileExists(t, filepath.Join(root, "var/lib", setting("StateDirectory"), rig.StoreFile))
}
