// Dist builds what a release is made of: archives, Debian packages, container images and their checksums.
//
// Usage: dist [-platforms OS/ARCH,...] REPOSITORY OUTPUT_FOLDER
package main

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var supported = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}

// A format is one way to ship a binary.
type format struct {
	suffix string
	write  func(io.Writer, *build) error
}

var formats = map[string][]format{
	"linux":   {{".tar.gz", writeTarGz}, {".deb", writeDeb}, {".image.tar", writeImage}},
	"darwin":  {{".tar.gz", writeTarGz}},
	"windows": {{".zip", writeZip}},
}

func main() {
	log.SetFlags(0)
	list := flag.String("platforms", strings.Join(supported, ","), "the platforms to build for, with commas between")
	flag.Parse()
	if flag.NArg() != 2 {
		log.Fatal("Usage: dist [-platforms OS/ARCH,...] REPOSITORY OUTPUT_FOLDER")
	}
	platforms, err := parsePlatforms(*list)
	if err == nil {
		err = release(flag.Arg(0), flag.Arg(1), platforms)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func parsePlatforms(list string) ([]string, error) {
	platforms := strings.Fields(strings.ToLower(strings.ReplaceAll(list, ",", " ")))
	if len(platforms) == 0 || slices.ContainsFunc(platforms, func(p string) bool { return !slices.Contains(supported, p) }) {
		return nil, fmt.Errorf("-platforms: %q is not a choice from %s", list, strings.Join(supported, ","))
	}
	slices.Sort(platforms)
	return slices.Compact(platforms), nil
}

// release writes SHA256SUMS last, so a folder that has it is complete.
func release(repository, output string, platforms []string) error {
	if err := os.MkdirAll(output, 0o755); err != nil { //nolint:gosec // a release is public
		return err
	}
	save := func(name string, content []byte) error {
		fmt.Println(filepath.Join(output, name))
		return os.WriteFile(filepath.Join(output, name), content, 0o644) //nolint:gosec // likewise
	}
	var sums []byte
	for _, platform := range platforms {
		b, err := compile(repository, platform)
		if err != nil {
			return fmt.Errorf("building for %s: %w", platform, err)
		}
		for _, format := range formats[b.os] {
			var content bytes.Buffer
			name := b.name() + format.suffix
			if err := format.write(&content, b); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			if err := save(name, content.Bytes()); err != nil {
				return err
			}
			sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(content.Bytes()), name)
		}
	}
	return save("SHA256SUMS", sums)
}
