package server

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/throwdown-games/throwdown/cmd/throwdown/internal/certs"
	"github.com/throwdown-games/throwdown/cmd/throwdown/internal/openfiles"
	"github.com/throwdown-games/throwdown/hub"
)

// entrance is how players reach a server.
type entrance struct {
	listener net.Listener
	certs    certSource   // nil for plain HTTP
	plain    net.Listener // nil unless plain HTTP is redirected
	redirect http.Handler

	// These are origins. The operator can play at own, and others on the network at lan, if it is set.
	own, lan string
	domains  []string
}

type certSource interface {
	TLSConfig() *tls.Config
	// Keep sees to renewals. It is called once the listeners are served.
	Keep(context.Context)
}

func (c *Config) openEntrance(ctx context.Context) (e *entrance, err error) {
	e = &entrance{}
	e.certs, err = c.certSource()
	if err != nil {
		return nil, err
	}
	e.listener, err = listen(ctx, c.addrSource(), c.Addr)
	if err != nil {
		return nil, err
	}
	addr := *e.listener.Addr().(*net.TCPAddr)
	e.own = localURL(e.listener)
	if c.OnPlatform { // where players come by the usual port, and cannot reach the machine's own address
		addr.Port = 443
	} else {
		e.lan = lanURL(addr, ownAddresses())
	}
	switch source := e.certs.(type) {
	case *certs.Files:
		e.own, e.lan = certifiedOrigins(source.Leaf(), e.own, e.lan)
		e.redirect = redirectToHTTPS(c.Hub.PublicURL, addr.Port)
	case *certs.ACME:
		for _, domain := range c.ACME.Domains {
			e.domains = append(e.domains, httpsOrigin(domain, addr.Port))
		}
		e.own, e.lan = cmp.Or(c.Hub.PublicURL, e.domains[0]), ""
		e.redirect = redirectToHTTPS(e.own, addr.Port)
		if c.RedirectAddr != "" { // or autocert would offer a challenge that nothing answers
			e.redirect = source.HTTPHandler(e.redirect)
		}
	}
	if c.RedirectAddr != "" {
		e.plain, err = listen(ctx, "--redirect-addr", c.RedirectAddr)
	}
	return e, err
}

func (c *Config) addrSource() string {
	if c.OnPlatform {
		return "--addr, in place of PORT,"
	}
	return "--addr"
}

func (c *Config) certSource() (certSource, error) {
	switch {
	case len(c.ACME.Domains) > 0:
		return certs.NewACME(c.ACME, c.Hub.Logger)
	case c.CertFile != "":
		return certs.Load(c.CertFile, c.KeyFile, c.Hub.Logger)
	}
	return nil, nil
}

// describeTo tells a hub where its links lead, if the flags do not, and which further names are its own.
func (e *entrance) describeTo(config *hub.Config) {
	config.PublicURL = cmp.Or(config.PublicURL, e.lan)
	if len(e.domains) > 0 {
		config.PublicURL, config.AllowOrigins = e.own, slices.Concat(config.AllowOrigins, e.domains[1:])
	}
}

// serve answers on the entrance's listeners, and sends why one has stopped to failed.
func (e *entrance) serve(ctx context.Context, handler http.Handler, files openfiles.Budget, log *slog.Logger, failed chan<- error) {
	if e.plain != nil {
		share := openfiles.Budget{Plain: files.Plain / 4}
		files.Plain -= share.Plain
		go func() { failed <- share.Serve(NewHTTP(e.redirect, log), e.plain) }()
	}
	server := NewHTTP(handler, log)
	if e.certs != nil {
		server.TLSConfig = e.certs.TLSConfig()
		go e.certs.Keep(ctx)
	}
	go func() { failed <- files.Serve(server, drainingListener{e.listener, ctx.Done()}) }()
}

// certifiedOrigins turns a listener's plain origins into ones that its certificate is good for.
func certifiedOrigins(leaf *x509.Certificate, plainOwn, plainLAN string) (own, lan string) {
	local, _ := url.Parse(plainOwn)
	port, _ := strconv.Atoi(local.Port())
	own = httpsOrigin(local.Hostname(), port)
	exact := slices.IndexFunc(leaf.DNSNames, func(name string) bool { return !strings.Contains(name, "*") })
	if exact >= 0 && leaf.VerifyHostname(local.Hostname()) != nil {
		own = httpsOrigin(leaf.DNSNames[exact], port)
	}
	if network, _ := url.Parse(plainLAN); plainLAN != "" && leaf.VerifyHostname(network.Hostname()) == nil {
		lan = httpsOrigin(network.Hostname(), port)
	}
	return own, lan
}

func httpsOrigin(host string, port int) string {
	return "https://" + strings.TrimSuffix(net.JoinHostPort(host, strconv.Itoa(port)), ":443")
}
