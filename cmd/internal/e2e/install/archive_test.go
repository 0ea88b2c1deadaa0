//go:build packages

package install_test

import (
	"archive/zip"
	"debug/buildinfo"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheArchivePlays(t *testing.T) {
	t.Parallel()
	checkInstalled(t, unpackArchive(t, "linux", runtime.GOARCH))
}

func TestEachArchiveHoldsTheManualAndItsPlatformsBinary(t *testing.T) {
	t.Parallel()
	systems, arches := []string{"linux"}, []string{runtime.GOARCH}
	if *allPlatforms {
		systems, arches = []string{"linux", "darwin", "windows"}, []string{"amd64", "arm64"}
	}
	for _, system := range systems {
		for _, arch := range arches {
			binary := unpackArchive(t, system, arch)
			info, err := buildinfo.ReadFile(binary)
			require.NoError(t, err)
			assert.Equal(t, "v"+version, info.Main.Version)
			assert.Subset(t, info.Settings, []debug.BuildSetting{{Key: "GOOS", Value: system}, {Key: "GOARCH", Value: arch}, {Key: "CGO_ENABLED", Value: "0"}})
			assert.FileExists(t, filepath.Join(binary, "../README.md"))
			assert.FileExists(t, filepath.Join(binary, "../docs/deploy/throwdown.service"))
			assert.FileExists(t, filepath.Join(binary, "../docs/performance.svg"))
			assert.NoFileExists(t, filepath.Join(binary, "../docs/deploy/.env"), "it holds a password")
		}
	}
}

func unpackArchive(t *testing.T, system, arch string) (binary string) {
	dir, name := t.TempDir(), releaseName(system, arch)
	if system != "windows" {
		run(t, dir, "tar", "-xzf", filepath.Join(distFolder(), name+".tar.gz"))
		return filepath.Join(dir, name, "throwdown")
	}
	archive, err := zip.OpenReader(filepath.Join(distFolder(), name+".zip"))
	require.NoError(t, err)
	defer archive.Close()
	require.NoError(t, os.CopyFS(dir, archive))
	return filepath.Join(dir, name, "throwdown.exe")
}

func TestTheChecksumsCoverEveryFile(t *testing.T) {
	t.Parallel()
	verdicts := run(t, distFolder(), "sha256sum", "--check", "--strict", "SHA256SUMS")
	files, err := os.ReadDir(distFolder())
	require.NoError(t, err)
	assert.Equal(t, len(files)-1, strings.Count(verdicts, "\n"))
}

func TestDistRefusesAnUnknownPlatform(t *testing.T) {
	t.Parallel()
	output, err := command(t, clone, nil, "go", "-C", ".tools", "run", "./dist", "-platforms", "linux/amd46", clone, t.TempDir()).CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(output), `"linux/amd46" is not a choice from linux/amd64,`)
}

func TestGoInstallFromAGitURLPlays(t *testing.T) {
	t.Parallel()
	const module = "github.com/throwdown-games/throwdown"
	dir := t.TempDir()
	// The test's module cache is its own, and is filled from the user's, so nothing is fetched or left behind.
	downloads := filepath.Join(strings.TrimSpace(run(t, dir, "go", "env", "GOMODCACHE")), "cache/download")
	succeed(t, command(t, dir, []string{
		"GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + clone + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
		"GONOPROXY=" + module, "GOPROXY=file://" + downloads, "GOSUMDB=off", "GOMODCACHE=" + t.TempDir(), "GOBIN=" + dir,
		"CGO_ENABLED=0", "GOFLAGS=-modcacherw -trimpath", // as in "make dist", whose compiled packages then serve
	}, "go", "install", module+"/cmd/throwdown@v"+version))
	checkInstalled(t, filepath.Join(dir, "throwdown"))
}
