package openfiles

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"sync"
	"time"
)

// How long a connection keeps its place while others wait for one: between requests, and with one under way.
const (
	idleTurn   = 250 * time.Millisecond
	activeTurn = 2 * time.Second
)

// Serve is server.Serve, or ServeTLS if it has a TLSConfig, with at most b.Plain connections, apart from the WebSockets that the handler has let in.
// To make room it closes the one whose turn ended first, so that idle ones cannot shut out a health check.
// It sets the server's hooks, and wraps no connection, since the hub is faster on a bare TCP one.
func (b Budget) Serve(server *http.Server, listener net.Listener) error {
	l := &cappedListener{Listener: listener, most: b.Plain, places: map[net.Conn]place{}, freed: make(chan struct{}, 1)}
	type connKey struct{}
	handler := server.Handler
	server.ConnState = l.track
	server.ConnContext = func(ctx context.Context, conn net.Conn) context.Context {
		return context.WithValue(ctx, connKey{}, bare(conn))
	}
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer l.handled(r.Context().Value(connKey{}).(net.Conn))
		handler.ServeHTTP(w, r)
	})
	if server.TLSConfig != nil {
		return server.ServeTLS(l, "", "")
	}
	return server.Serve(l)
}

// bare returns a connection as the listener gave it.
func bare(conn net.Conn) net.Conn {
	if secure, is := conn.(*tls.Conn); is {
		return secure.NetConn()
	}
	return conn
}

type cappedListener struct {
	net.Listener
	most  int
	freed chan struct{}

	mu     sync.Mutex
	places map[net.Conn]place
}

type place struct {
	turnEnds time.Time
	hijacked bool
}

func (l *cappedListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	for wait := l.admit(conn); wait > 0; wait = l.admit(conn) {
		select {
		case <-l.freed:
		case <-time.After(min(wait, idleTurn)): // a request that ends shortens its connection's turn
		}
	}
	return conn, nil
}

// admit gives conn a place, or says how long it is until the next turn ends.
func (l *cappedListener) admit(conn net.Conn) (wait time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.places) >= l.most {
		first, turnEnds := l.firstToGo()
		wait = time.Until(turnEnds)
		if wait > 0 {
			return wait
		}
		_ = first.Close()
		delete(l.places, first)
	}
	l.places[conn] = place{turnEnds: time.Now().Add(l.firstTurn())}
	return 0
}

// firstTurn is the time for a first request, which is slow to be read when thousands of players return at once.
// It is shorter in a small share, so that a queue of silent connections still moves by hundreds a second.
func (l *cappedListener) firstTurn() time.Duration {
	return min(max(time.Duration(l.most)*2*time.Millisecond, idleTurn), activeTurn)
}

func (l *cappedListener) firstToGo() (first net.Conn, turnEnds time.Time) {
	for conn, p := range l.places {
		if first == nil || p.turnEnds.Before(turnEnds) {
			first, turnEnds = conn, p.turnEnds
		}
	}
	return first, turnEnds
}

func (l *cappedListener) track(conn net.Conn, state http.ConnState) {
	conn = bare(conn)
	l.mu.Lock()
	defer l.mu.Unlock()
	switch _, placed := l.places[conn]; {
	case !placed, state == http.StateNew:
	case state == http.StateClosed:
		l.free(conn)
	case state == http.StateIdle:
		l.places[conn] = place{turnEnds: time.Now().Add(idleTurn)}
	default:
		l.places[conn] = place{turnEnds: time.Now().Add(activeTurn), hijacked: state == http.StateHijacked}
	}
}

// handled frees the place of a WebSocket, which the hub has by now either counted or closed.
func (l *cappedListener) handled(conn net.Conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.places[conn].hijacked {
		l.free(conn)
	}
}

func (l *cappedListener) free(conn net.Conn) {
	delete(l.places, conn)
	select {
	case l.freed <- struct{}{}:
	default:
	}
}
