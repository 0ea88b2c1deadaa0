// Command centrifuge serves a toy game on the centrifuge library, for the benchmark.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net/http"
	"time"

	"github.com/centrifugal/centrifuge"
)

func main() {
	port := flag.Int("port", 0, "the loopback port to listen on")
	flag.Parse()
	log.Fatal(serve(*port))
}

func serve(port int) error {
	node, err := centrifuge.New(centrifuge.Config{})
	if err != nil {
		return err
	}
	s := &server{node: node}
	node.OnConnecting(s.admit)
	node.OnConnect(s.connected)
	if err := node.Run(); err != nil {
		return err
	}
	// Each of these lowers the memory that a connection holds.
	handler := centrifuge.NewWebsocketHandler(node, centrifuge.WebsocketConfig{
		ReadBufferSize:             256,
		UseWriteBufferPool:         true,
		ProcessCommandsOffReadLoop: true,
	})
	return http.ListenAndServe(fmt.Sprintf("127.0.0.1:%d", port), handler)
}

// admit sets a connection up by the name that it gives: player, spectator or any other, which idles.
func (s *server) admit(_ context.Context, e centrifuge.ConnectEvent) (centrifuge.ConnectReply, error) {
	reply := centrifuge.ConnectReply{Credentials: &centrifuge.Credentials{}}
	switch e.Name {
	case "player":
		reply.Credentials.UserID = e.ClientID
		// The answer to a move is written at once, ahead of the crowd's copies.
		reply.ReplyWithoutQueue = true
	case "spectator":
		g, err := s.find(e.Data)
		if err != nil {
			return reply, err
		}
		reply.Data = g.state()
		reply.Subscriptions = map[string]centrifuge.SubscribeOptions{g.room: {}}
	default:
		// Writing from a timer spares an idle connection its writer goroutine.
		reply.WriteDelay = time.Millisecond
		reply.WriteWithTimer = true
	}
	return reply, nil
}
