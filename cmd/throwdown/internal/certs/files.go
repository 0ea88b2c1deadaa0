// Package certs keeps a server's TLS certificate current: from a pair of files, or from an ACME authority.
package certs

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"log/slog"
	"regexp"
	"sync/atomic"
	"time"

	"github.com/throwdown-games/throwdown/cmd/throwdown/internal/textfile"
)

// lookEvery is how often the files are read. Their content is compared, since a
// swapped symlink or a copy that keeps its time leaves no other sure trace.
const lookEvery = 2 * time.Second

// Files serves the certificate of --tls-cert and --tls-key.
type Files struct {
	certFile, keyFile string
	log               *slog.Logger
	current           atomic.Pointer[pair]
}

type pair struct {
	tls.Certificate
	certPEM, keyPEM []byte
}

// Load reads a certificate chain and its key. An error names the flag at fault.
func Load(certFile, keyFile string, log *slog.Logger) (*Files, error) {
	f := &Files{certFile: certFile, keyFile: keyFile, log: log}
	first, err := f.read()
	if err != nil {
		return nil, err
	}
	f.current.Store(first)
	return f, nil
}

// Leaf returns the certificate that is being served.
func (f *Files) Leaf() *x509.Certificate { return f.current.Load().Leaf }

// TLSConfig gives each handshake the newest sound pair.
func (f *Files) TLSConfig() *tls.Config {
	return &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return &f.current.Load().Certificate, nil }}
}

// Keep takes up renewed files until ctx ends. It logs a fault once, however long that lasts.
func (f *Files) Keep(ctx context.Context) {
	for logged := ""; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(lookEvery):
		}
		next, err := f.read()
		if err == nil {
			logged = ""
			if f.current.Swap(next) != next {
				f.log.Info("loaded a new certificate", "file", f.certFile, "expires", next.Leaf.NotAfter)
			}
		} else if err.Error() != logged {
			logged = err.Error()
			f.log.Warn("cannot use the certificate's files, so the last good pair is still served", "error", err, "expires", f.Leaf().NotAfter)
		}
	}
}

// read returns the current pair itself if the files have not changed.
func (f *Files) read() (*pair, error) {
	certPEM, err := readPEM(f.certFile)
	if err != nil {
		return nil, fmt.Errorf("--tls-cert: %w", err)
	}
	keyPEM, err := readPEM(f.keyFile)
	if err != nil {
		return nil, fmt.Errorf("--tls-key: %w", err)
	}
	p := f.current.Load()
	if p == nil || !bytes.Equal(certPEM, p.certPEM) || !bytes.Equal(keyPEM, p.keyPEM) {
		p, err = f.parse(certPEM, keyPEM)
		if err != nil {
			return nil, err
		}
	}
	if now := time.Now(); now.Before(p.Leaf.NotBefore) || now.After(p.Leaf.NotAfter) {
		return nil, fmt.Errorf("--tls-cert: %s is valid only from %s to %s; renew it, or set this machine's clock",
			f.certFile, p.Leaf.NotBefore.Format(time.RFC3339), p.Leaf.NotAfter.Format(time.RFC3339))
	}
	return p, nil
}

func (f *Files) parse(certPEM, keyPEM []byte) (*pair, error) {
	if err := checkChain(certPEM); err != nil {
		return nil, fmt.Errorf("--tls-cert: %s %w", f.certFile, err)
	}
	if bytes.Contains(keyPEM, []byte("ENCRYPTED PRIVATE KEY")) || bytes.Contains(keyPEM, []byte("4,ENCRYPTED")) {
		return nil, fmt.Errorf("--tls-key: %s has a passphrase; take it off with openssl pkey", f.keyFile)
	}
	certificate, err := tls.X509KeyPair(certPEM, keyPEM)
	if err != nil {
		return nil, fmt.Errorf("--tls-key: %s is not the key of the first certificate in --tls-cert: %w", f.keyFile, err)
	}
	return &pair{certificate, certPEM, keyPEM}, nil
}

// lineBreaks are those of any system, with the margins that a paste from a config file or a mail leaves.
var lineBreaks = regexp.MustCompile(`\s*[\r\n]\s*`)

// readPEM refuses a file with a broken block, which the standard library would pass over:
// a chain that is half written would then be served without its intermediate.
func readPEM(path string) ([]byte, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	text = lineBreaks.ReplaceAll(bytes.TrimSpace(text), []byte("\n"))
	switch whole := len(blocks(text)); {
	case whole < bytes.Count(text, []byte("-----BEGIN")):
		return nil, fmt.Errorf("%s is cut short or damaged: each block needs its BEGIN and END on lines of their own, with only base64 between", path)
	case whole == 0:
		return nil, fmt.Errorf("%s is not a PEM file, which has lines that start with -----BEGIN", path)
	}
	return text, nil
}

func blocks(text []byte) (all []*pem.Block) {
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		all = append(all, block)
	}
	return all
}

func checkChain(text []byte) error {
	found := false
	for _, block := range blocks(text) {
		if block.Type != "CERTIFICATE" {
			continue
		}
		if _, err := x509.ParseCertificate(block.Bytes); err != nil {
			return fmt.Errorf("has a damaged certificate: %w", err)
		}
		found = true
	}
	if !found {
		return errors.New("has no certificate; is it the key, or a signing request?")
	}
	return nil
}
