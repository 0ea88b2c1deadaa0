package main

import (
	"bytes"
	"compress/gzip"
	"encoding/pem"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"golang.org/x/crypto/x509roots/fallback/bundle"
)

// imageUser is a number, so that Kubernetes can tell that it is not root.
const imageUser = 65532

// imageConfig says what the last stage of docs/deploy/Dockerfile says, and a test compares the two.
func imageConfig(b *build) *v1.ConfigFile {
	return &v1.ConfigFile{
		OS: b.os, Architecture: b.arch, Created: v1.Time{Time: b.time}, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{
			User:         fmt.Sprintf("%d:%[1]d", imageUser),
			Env:          []string{"PATH=/usr/local/bin", "PORT=8080", "THROWDOWN_DATA=/data", "THROWDOWN_HEALTH_ADDR=127.0.0.1:8079"},
			WorkingDir:   "/data",
			Volumes:      map[string]struct{}{"/data": {}},
			ExposedPorts: map[string]struct{}{"8080/tcp": {}},
			Entrypoint:   []string{"throwdown"},
			Cmd:          []string{"serve"},
			Healthcheck: &v1.HealthConfig{
				Test: []string{"CMD", "throwdown", "health"}, Interval: 10 * time.Second, Timeout: 5 * time.Second, StartPeriod: time.Minute,
			},
			Labels: map[string]string{"org.opencontainers.image.version": b.version, "org.opencontainers.image.revision": b.commit},
		},
	}
}

func imageFiles(b *build) []file {
	return []file{
		{name: "data/", mode: 0o700, owner: imageUser},
		{name: "etc/", mode: 0o755},
		{name: "etc/ssl/", mode: 0o755},
		{name: "etc/ssl/certs/", mode: 0o755},
		{name: "etc/ssl/certs/ca-certificates.crt", mode: 0o644, content: rootCertificates()},
		{name: "tmp/", mode: 0o1777},
		{name: "usr/", mode: 0o755},
		{name: "usr/local/", mode: 0o755},
		{name: "usr/local/bin/", mode: 0o755},
		{name: "usr/local/bin/throwdown", mode: 0o755, content: b.binary},
	}
}

// rootCertificates returns Mozilla's roots, without those that it trusts only in part, which PEM cannot say.
func rootCertificates() (roots []byte) {
	for root := range bundle.Roots() {
		if root.Constraint == nil {
			roots = append(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}
	return roots
}

// writeImage writes what "docker load" and "podman load" read.
func writeImage(w io.Writer, b *build) error {
	var root bytes.Buffer
	if err := writeTar(&root, imageFiles(b), b.time); err != nil {
		return err
	}
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(root.Bytes())), nil },
		tarball.WithCompressionLevel(gzip.DefaultCompression), tarball.WithCompressedCaching)
	if err != nil {
		return err
	}
	image, err := mutate.ConfigFile(empty.Image, imageConfig(b))
	if err != nil {
		return err
	}
	image, err = mutate.Append(image, mutate.Addendum{Layer: layer, History: v1.History{Created: v1.Time{Time: b.time}, CreatedBy: "make dist"}})
	if err != nil {
		return err
	}
	tagged := map[name.Tag]v1.Image{}
	for _, text := range []string{"latest", strings.ReplaceAll(b.version, "+", "-")} {
		tag, err := name.NewTag("throwdown:" + text)
		if err != nil {
			return err
		}
		tagged[tag] = image
	}
	return tarball.MultiWrite(tagged, w)
}
