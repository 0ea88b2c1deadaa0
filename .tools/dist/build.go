package main

import (
	"bytes"
	"debug/buildinfo"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A build is the server's binary for one platform. Its version, commit and time are read
// from the binary, so no label can disagree with what "throwdown version" says.
type build struct {
	os, arch string
	binary   []byte
	source   fs.FS
	version  string // with no "v"
	commit   string
	time     time.Time // the commit's, so that no file depends on when it was built
}

func compile(repository, platform string) (*build, error) {
	dir, err := os.MkdirTemp("", "throwdown-dist")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()

	b := &build{source: os.DirFS(repository), version: "0.0.0-devel", time: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
	b.os, b.arch, _ = strings.Cut(platform, "/")
	path := filepath.Join(dir, "throwdown")
	cmd := exec.Command("go", "build", "-trimpath", "-buildvcs=auto", "-ldflags=-s -w", "-o", path, "./cmd/throwdown") //nolint:gosec // into a folder of its own
	cmd.Dir, cmd.Stderr = repository, os.Stderr
	cmd.Env = append(cmd.Environ(), "CGO_ENABLED=0", "GOOS="+b.os, "GOARCH="+b.arch, "GOAMD64=v1", "GOARM64=v8.0")
	if err := cmd.Run(); err != nil {
		return nil, err
	}
	b.binary, err = os.ReadFile(path) //nolint:gosec // likewise
	if err != nil {
		return nil, err
	}
	return b, b.readStamp()
}

// readStamp changes nothing for a binary that was built outside a git clone, and so has no stamp.
func (b *build) readStamp() error {
	info, err := buildinfo.Read(bytes.NewReader(b.binary))
	if err != nil {
		return err
	}
	if version, stamped := strings.CutPrefix(info.Main.Version, "v"); stamped {
		b.version = version
	}
	for _, setting := range info.Settings {
		switch setting.Key {
		case "vcs.revision":
			b.commit = setting.Value
		case "vcs.time":
			b.time, err = time.Parse(time.RFC3339, setting.Value)
		}
	}
	return err
}

func (b *build) name() string { return "throwdown_" + b.version + "_" + b.os + "_" + b.arch }
