// Echo is a plain server on coder/websocket, with none of the floor's tuning.
// It greets each connection, echoes each move and sends a tick a second.
package main

import (
	"context"
	"log"
	"net/http"
	"os"
	"time"

	"github.com/coder/websocket"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: echo ADDR")
	}
	server := http.Server{Addr: os.Args[1], Handler: http.HandlerFunc(play), ReadHeaderTimeout: 30 * time.Second}
	log.Fatal(server.ListenAndServe())
}

func play(w http.ResponseWriter, r *http.Request) {
	c, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = c.CloseNow() }()
	ctx := context.Background() // one that can end would cost more for each message
	go tick(ctx, c)
	for {
		kind, move, err := c.Read(ctx)
		if err != nil || c.Write(ctx, kind, move) != nil {
			return
		}
	}
}

func tick(ctx context.Context, c *websocket.Conn) {
	second := time.Tick(time.Second)
	for c.Write(ctx, websocket.MessageText, []byte("t")) == nil {
		<-second
	}
}
