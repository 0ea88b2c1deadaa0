package certs

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/crypto/acme"
	"golang.org/x/crypto/acme/autocert"
)

// Order says which certificates to get, from whom, and where to keep them.
type Order struct {
	Domains   []string
	Directory *url.URL
	// DirectoryCA is a PEM file of the roots that sign the directory's own certificate. If it is empty, the system's do.
	DirectoryCA string
	Email       string
	Folder      string
}

// ACME serves certificates that it gets from an authority, and renews.
type ACME struct {
	*autocert.Manager
	domains []string
	log     *slog.Logger
}

// NewACME asks the authority nothing yet.
func NewACME(order Order, log *slog.Logger) (*ACME, error) {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	if order.DirectoryCA != "" {
		text, err := readPEM(order.DirectoryCA)
		if err != nil {
			return nil, fmt.Errorf("--tls-directory-ca: %w", err)
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool()}
		if !transport.TLSClientConfig.RootCAs.AppendCertsFromPEM(text) {
			return nil, fmt.Errorf("--tls-directory-ca: %s has no certificate", order.DirectoryCA)
		}
	}
	// Each authority has a folder, or a staging server's certificate would outlast the trial.
	folder := filepath.Join(order.Folder, strings.ReplaceAll(order.Directory.Host, ":", "_"))
	listed := autocert.HostWhitelist(order.Domains...)
	return &ACME{domains: order.Domains, log: log, Manager: &autocert.Manager{
		Prompt: autocert.AcceptTOS, Email: order.Email,
		Cache:      loggedCache{autocert.DirCache(folder), order.Domains, log},
		HostPolicy: func(ctx context.Context, host string) error { return listed(ctx, (&url.URL{Host: host}).Hostname()) },
		Client:     &acme.Client{DirectoryURL: order.Directory.String(), HTTPClient: &http.Client{Transport: problemLog{transport, log}}},
	}}, nil
}

// Keep loads or gets each certificate, which starts its renewals, so that neither waits for a first visitor.
// The listeners must be serving, since the authority calls back.
func (a *ACME) Keep(ctx context.Context) {
	for _, domain := range a.domains {
		browser := &tls.ClientHelloInfo{ServerName: domain, CipherSuites: []uint16{tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256}}
		certificate, err := a.GetCertificate(browser)
		switch {
		case ctx.Err() != nil:
			return
		case err != nil:
			a.log.Error("cannot get a certificate for --tls-domain; the name must lead to this machine, on port 443 or 80. "+
				"A visit after a minute tries again", "domain", domain, "error", err)
		default:
			a.log.Info("the certificate is ready", "domain", domain, "expires", certificate.Leaf.NotAfter)
		}
	}
}

// loggedCache tells of renewals and of failed writes, of which autocert says nothing.
type loggedCache struct {
	autocert.DirCache
	domains []string
	log     *slog.Logger
}

func (c loggedCache) Put(ctx context.Context, name string, data []byte) error {
	err := c.DirCache.Put(ctx, name, data)
	if err != nil {
		c.log.Error("cannot save a certificate or its key", "error", err)
	} else if slices.Contains(c.domains, name) {
		c.log.Info("saved a new certificate", "domain", name)
	}
	return err
}
