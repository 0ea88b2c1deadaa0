// Snake is a server for one real-time game.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	_ "net/http/pprof" //nolint:gosec // only the admin listener serves it
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub"
)

func main() {
	addr := flag.String("addr", "127.0.0.1:8080", "the address to listen on")
	data := flag.String("data", "data", "the folder that keeps the games")
	admin := flag.String("admin", "", "the address for /metrics, /backup and /debug/pprof/, which only operators should reach")
	verify := flag.String("verify", "", "check the record in this `file`, and serve nothing")
	flag.Parse()
	if *verify != "" {
		check(verifyRecord(*verify))
		fmt.Println("The record is verified.")
		return
	}

	games, err := hub.New(hub.Config{Games: []engine.Game{snakes{}}, DataDir: *data})
	check(err)
	fmt.Println("Play at", serve(*addr, games))
	if *admin != "" {
		http.Handle("/", games.Admin())
		fmt.Println("Admin at", serve(*admin, hub.GuardAdmin("", http.DefaultServeMux)))
	}

	interrupt := make(chan os.Signal, 1)
	signal.Notify(interrupt, os.Interrupt, syscall.SIGTERM)
	<-interrupt
	check(games.Shutdown(context.Background()))
}

// serve starts a server, and returns its URL.
func serve(addr string, handler http.Handler) string {
	listener, err := net.Listen("tcp", addr)
	check(err)
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	go func() { check(server.Serve(listener)) }()
	return "http://" + listener.Addr().String()
}

func verifyRecord(file string) error {
	text, err := os.ReadFile(file) //nolint:gosec // the user names it
	if err != nil {
		return err
	}
	var record engine.Record
	if err := json.Unmarshal(text, &record); err != nil {
		return err
	}
	return record.Verify(snakes{})
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
