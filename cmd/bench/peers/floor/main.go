// Floor is the least that a game server on coder/websocket can do: it answers
// each move and sends each tick, with no rules, store or heartbeat.
//
// /play sends a room's number, then echoes each move and sends a tick a second.
// /watch/ROOM sends a copy of those. /idle sends nothing.
package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/coder/websocket"
)

const (
	bufferSize = 256
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: floor ADDR")
	}
	go turnWheel()
	http.HandleFunc("/play", upgrade(play))
	http.HandleFunc("/watch/{room}", upgrade(watch))
	http.HandleFunc("/idle", upgrade(func(c *conn, _ int) { c.read(func([]byte) {}) }))
	server := http.Server{Addr: os.Args[1], ReadHeaderTimeout: 30 * time.Second}
	log.Fatal(server.ListenAndServe())
}

type conn struct {
	ws  *websocket.Conn
	raw *rawConn
}

// upgrade lets the handler return, which frees what net/http holds for the request.
func upgrade(serve func(c *conn, room int)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		c := &conn{}
		ws, err := websocket.Accept(hijacker{w, c}, r, nil)
		if err != nil {
			return
		}
		c.ws = ws
		room, _ := strconv.Atoi(r.PathValue("room"))
		go serve(c, room)
	}
}

// hijacker swaps net/http's two 4 KiB buffers for small ones.
type hijacker struct {
	http.ResponseWriter
	conn *conn
}

func (h hijacker) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	tcp, _, err := http.NewResponseController(h.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	raw, err := newRawConn(tcp.(*net.TCPConn))
	h.conn.raw = raw
	return raw, bufio.NewReadWriter(bufio.NewReaderSize(raw, bufferSize), bufio.NewWriterSize(raw, bufferSize)), err
}

// read passes on each message until the connection ends or one fills the buffer.
func (c *conn) read(handle func([]byte)) {
	defer func() { _ = c.ws.CloseNow() }()
	buffer := make([]byte, 32)
	for {
		_, message, err := c.ws.Reader(context.Background())
		if err != nil {
			return
		}
		n, err := io.ReadFull(message, buffer)
		if !errors.Is(err, io.ErrUnexpectedEOF) {
			return
		}
		handle(buffer[:n])
	}
}

func (c *conn) write(message []byte) {
	if c.ws.Write(context.Background(), websocket.MessageText, message) != nil {
		_ = c.raw.Close()
	}
}
