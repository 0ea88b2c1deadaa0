package server

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/throwdown-games/throwdown/hub"
)

func listen(ctx context.Context, flag, addr string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", strings.TrimSpace(addr))
	if errors.Is(err, fs.ErrPermission) {
		return nil, fmt.Errorf("%w; give %s a port above 1023, or give the server the capability CAP_NET_BIND_SERVICE", err, flag)
	} else if err != nil {
		return nil, fmt.Errorf("%w; give %s a free address, as HOST:PORT or :PORT", err, flag)
	}
	return listener, nil
}

// NewHTTP returns an HTTP server with limits on slow and oversized requests.
func NewHTTP(handler http.Handler, log *slog.Logger) *http.Server {
	quiet := quietHandshakes{log.Handler(), &rate.Sometimes{Interval: time.Minute}}
	return &http.Server{
		Handler: handler, ErrorLog: slog.NewLogLogger(quiet, slog.LevelWarn), MaxHeaderBytes: 32 << 10,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 15 * time.Second, WriteTimeout: time.Minute, IdleTimeout: time.Minute,
	}
}

// quietHandshakes logs one failed TLS handshake a minute, since scanners cause them all day.
type quietHandshakes struct {
	slog.Handler
	limit *rate.Sometimes
}

func (q quietHandshakes) Handle(ctx context.Context, record slog.Record) (err error) {
	if !strings.HasPrefix(record.Message, "http: TLS handshake error") {
		return q.Handler.Handle(ctx, record)
	}
	q.limit.Do(func() { err = q.Handler.Handle(ctx, record) })
	return err
}

// listenForAdmin returns no listener if none is asked for.
func listenForAdmin(ctx context.Context, addr string, config hub.Config) (net.Listener, error) {
	if addr == "" {
		return nil, nil
	}
	listener, err := listen(ctx, "--admin-addr", addr)
	if err == nil && config.AdminToken == "" && !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		config.Logger.Warn("the admin listener is open to the network with no token, so whoever reaches it controls the server; set --admin-token", "address", listener.Addr().String())
	}
	return listener, err
}

func newAdminServer(admin http.Handler, config hub.Config) *http.Server {
	mux := http.NewServeMux()
	mux.Handle("/", admin)
	mux.Handle("/debug/pprof/", hub.GuardAdmin(config.AdminToken, profiles()))
	server := NewHTTP(mux, config.Logger)
	server.ReadTimeout, server.WriteTimeout = 0, 0 // profiles and backups take as long as they take
	return server
}

// listenForHealth returns no listener if none is asked for.
func listenForHealth(ctx context.Context, addr string) (net.Listener, error) {
	if strings.TrimSpace(addr) == "" {
		return nil, nil
	}
	return listen(ctx, "--health-addr", addr)
}

// newHealthServer serves the two admin routes that need no guard.
func newHealthServer(admin http.Handler, log *slog.Logger) *http.Server {
	mux := http.NewServeMux()
	mux.Handle("/healthz", admin)
	mux.Handle("/readyz", admin)
	return NewHTTP(mux, log)
}

// localURL returns the address at which this machine reaches the listener.
func localURL(listener net.Listener) string {
	addr := *listener.Addr().(*net.TCPAddr)
	if addr.IP.IsUnspecified() {
		addr.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + addr.String()
}

// drainingListener accepts slowly once the server is stopping. A health check still
// gets its answer, but thousands of returning players cannot hold up the exit.
type drainingListener struct {
	net.Listener
	stopping <-chan struct{}
}

func (l drainingListener) Accept() (net.Conn, error) {
	select {
	case <-l.stopping:
		time.Sleep(5 * time.Millisecond)
	default:
	}
	return l.Listener.Accept()
}
