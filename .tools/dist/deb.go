package main

import (
	"embed"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/goreleaser/nfpm/v2"
	"github.com/goreleaser/nfpm/v2/deb"
	"github.com/goreleaser/nfpm/v2/files"
)

//go:embed debian
var debian embed.FS

func writeDeb(w io.Writer, b *build) error {
	dir, err := os.MkdirTemp("", "throwdown-deb") // nfpm takes only files
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	at := func(name string) string { return filepath.Join(dir, name) }

	unit, unitErr := fs.ReadFile(b.source, "docs/deploy/throwdown.service")
	settings, settingsErr := fs.ReadFile(b.source, "docs/deploy/throwdown.env")
	err = errors.Join(unitErr, settingsErr, os.CopyFS(dir, debian), os.WriteFile(at("binary"), b.binary, 0o600),
		os.WriteFile(at("unit"), packagedUnit(unit), 0o600), os.WriteFile(at("settings"), settings, 0o600))
	if err != nil {
		return err
	}
	return deb.Default.Package(nfpm.WithDefaults(&nfpm.Info{
		Name: "throwdown", Version: b.version, Arch: b.arch, MTime: b.time, Section: "games",
		Maintainer:  "Throwdown maintainers",
		Description: "real-time multiplayer game server\nOne binary with its games, its web client and its store.",
		Overridables: nfpm.Overridables{
			Depends: []string{"passwd"}, Recommends: []string{"ca-certificates"},
			Scripts: nfpm.Scripts{PostInstall: at("debian/postinst"), PreRemove: at("debian/prerm"), PostRemove: at("debian/postrm")},
			Contents: files.Contents{
				{Source: at("binary"), Destination: "/usr/bin/throwdown", FileInfo: &files.ContentFileInfo{Mode: 0o755}},
				{Source: at("unit"), Destination: "/usr/lib/systemd/system/throwdown.service", FileInfo: &files.ContentFileInfo{Mode: 0o644}},
				{Source: at("settings"), Destination: "/etc/throwdown.env", Type: files.TypeConfig, FileInfo: &files.ContentFileInfo{Mode: 0o600}},
			},
		},
	}), w)
}

// packagedUnit drops the opening comment, on installing by hand, and turns /usr/local/bin into /usr/bin.
func packagedUnit(unit []byte) []byte {
	return regexp.MustCompile(`\A(#.*\n)*|/local\b`).ReplaceAll(unit, nil)
}
