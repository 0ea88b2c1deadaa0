package certs

import (
	"bytes"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

const name = "games.example.com"

// keep loads a pair, and returns what lets two looks at its files pass and gives what they logged.
func keep(t *testing.T, certFile, keyFile string) (f *Files, look func() string) {
	var log bytes.Buffer
	f, err := Load(certFile, keyFile, slog.New(slog.NewTextHandler(&log, nil)))
	require.NoError(t, err)
	go f.Keep(t.Context())
	return f, func() string {
		time.Sleep(2 * lookEvery)
		synctest.Wait()
		defer synctest.Wait() // orders the reset before the next line of the log
		defer log.Reset()
		return log.String()
	}
}

func TestAHalfWrittenPairKeepsTheOldCertificateAndIsLoggedOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir, old, renewed := t.TempDir(), rig.Certify(t, name), rig.Certify(t, name)
		certFile, keyFile := old.Write(t, dir)
		f, look := keep(t, certFile, keyFile)
		assert.Empty(t, look())

		chain := slices.Concat(renewed.CertPEM, old.CertPEM)
		for fault, half := range map[string]rig.Certificate{
			"is not a PEM file": {KeyPEM: old.KeyPEM},
			"is cut short":      {CertPEM: chain[:len(chain)-100], KeyPEM: renewed.KeyPEM},
			"is not the key":    {CertPEM: chain, KeyPEM: old.KeyPEM},
		} {
			half.Write(t, dir)
			assert.Equal(t, 1, strings.Count(look(), fault), fault)
			assert.Equal(t, old.Leaf.Raw, f.Leaf().Raw, fault)
		}
		renewed.Write(t, dir)
		assert.Equal(t, 1, strings.Count(look(), "loaded a new certificate"))
		assert.Equal(t, renewed.Leaf.Raw, f.Leaf().Raw)
	})
}

func TestASwappedSymlinkIsFollowed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		live := filepath.Join(t.TempDir(), "live")
		swap := func() rig.Certificate {
			dir, c := t.TempDir(), rig.Certify(t, name)
			c.Write(t, dir)
			require.NoError(t, os.Symlink(dir, live+".new"))
			require.NoError(t, os.Rename(live+".new", live))
			return c
		}
		swap()
		f, look := keep(t, filepath.Join(live, "fullchain.pem"), filepath.Join(live, "privkey.pem"))
		renewed := swap()
		look()
		assert.Equal(t, renewed.Leaf.Raw, f.Leaf().Raw)
	})
}

func TestAnExpiredCertificateIsLoggedAndStopsAStart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		certFile, keyFile := rig.Certify(t, name).Write(t, t.TempDir())
		_, look := keep(t, certFile, keyFile)
		time.Sleep(time.Hour)
		assert.Equal(t, 1, strings.Count(look(), "is valid only from"))
		_, err := Load(certFile, keyFile, slog.Default())
		assert.ErrorContains(t, err, "--tls-cert: "+certFile+" is valid only from")
	})
}

func TestFilesAreReadAsPeopleSaveThem(t *testing.T) {
	c := rig.Certify(t, name)
	for form, save := range map[string]func(string) string{
		"CRLF and a BOM": func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") },
		"CR":             func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
		"indented":       func(text string) string { return "  " + strings.ReplaceAll(text, "\n", " \n  ") },
		"with notes":     func(text string) string { return "Bag Attributes\n" + strings.TrimSpace(text) },
		"one file":       func(string) string { return string(c.KeyPEM) + string(c.CertPEM) },
	} {
		saved := rig.Certificate{CertPEM: []byte(save(string(c.CertPEM))), KeyPEM: []byte(save(string(c.KeyPEM)))}
		certFile, keyFile := saved.Write(t, t.TempDir())
		f, err := Load(certFile, keyFile, slog.Default())
		require.NoError(t, err, form)
		assert.Equal(t, c.Leaf.Raw, f.Leaf().Raw, form)
	}
}

func TestAWrongFileIsNamedByItsFlag(t *testing.T) {
	c := rig.Certify(t, name)
	for want, wrong := range map[string]rig.Certificate{
		"^--tls-cert: .* has no certificate": {CertPEM: c.KeyPEM, KeyPEM: c.CertPEM},
		"^--tls-cert: .* is not a PEM file":  {CertPEM: c.Leaf.Raw, KeyPEM: c.KeyPEM},
		"^--tls-cert: .* larger than 1 MiB":  {CertPEM: make([]byte, 2<<20), KeyPEM: c.KeyPEM},
		"^--tls-key: .* is not the key":      {CertPEM: c.CertPEM, KeyPEM: rig.Certify(t, name).KeyPEM},
		"^--tls-key: .* has a passphrase":    {CertPEM: c.CertPEM, KeyPEM: bytes.ReplaceAll(c.KeyPEM, []byte("PRIVATE"), []byte("ENCRYPTED PRIVATE"))},
	} {
		certFile, keyFile := wrong.Write(t, t.TempDir())
		_, err := Load(certFile, keyFile, slog.Default())
		require.Error(t, err, want)
		assert.Regexp(t, want, err.Error())
	}
}
