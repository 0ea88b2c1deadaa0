package openfiles

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type pipes chan net.Conn

func (p pipes) Accept() (net.Conn, error) {
	if conn, open := <-p; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}
func (p pipes) Close() error   { close(p); return nil }
func (p pipes) Addr() net.Addr { return &net.TCPAddr{} }

// crowd fills a server's share with silent connections, and returns them with one more that waits for a place.
func crowd(t *testing.T, share int) (silent []net.Conn, waiting net.Conn) {
	listener, server := make(pipes), &http.Server{Handler: http.NotFoundHandler(), ReadHeaderTimeout: time.Minute}
	go func() { _ = Budget{Plain: share}.Serve(server, listener) }()
	t.Cleanup(func() { _ = server.Close() })
	for range share + 1 {
		near, far := net.Pipe()
		listener <- far
		silent = append(silent, near)
	}
	return silent[:share], silent[share]
}

func ask(t *testing.T, conn net.Conn) {
	_, err := io.WriteString(conn, "GET / HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n")
	require.NoError(t, err)
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	require.NoError(t, err)
	assert.Equal(t, http.StatusNotFound, response.StatusCode)
	require.NoError(t, response.Body.Close())
}

func TestARushOfConnectionsHasTimeForItsRequests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		silent, waiting := crowd(t, 1024)
		<-time.After(1900 * time.Millisecond)
		for _, conn := range append(silent, waiting) {
			ask(t, conn)
		}
	})
}

func TestASilentConnectionGivesWayAfterItsTurn(t *testing.T) {
	for share, turn := range map[int]time.Duration{24: 250 * time.Millisecond, 224: 448 * time.Millisecond, 1024: 2 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			began := time.Now()
			_, waiting := crowd(t, share)
			ask(t, waiting)
			assert.Equal(t, turn, time.Since(began), "in a share of %d", share)
		})
	}
}
