// Serve is a server of the fast game "arena", for the tests that kill one. It takes
// the few flags of `throwdown serve` that they use, and says where it is in the same way.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"log/slog"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/battle"
	"github.com/throwdown-games/throwdown/hub"
	"github.com/throwdown-games/throwdown/hub/cluster"
	"github.com/throwdown-games/throwdown/hub/internal/rig/party"
)

func main() {
	config := hub.Config{Logger: slog.New(slog.NewTextHandler(os.Stderr, nil))}
	flag.StringVar(&config.DataDir, "data", "", "the store's folder")
	natsURL := flag.String("nats", "", "the NATS servers of a cluster")
	tick := flag.Duration("tick", 0, "Battle's tick")
	flag.Parse()
	config.Games = []engine.Game{party.Arena(), battle.New(*tick)}
	if *natsURL != "" {
		config.Cluster = cluster.NATS(cluster.Config{URL: *natsURL})
	}
	games, err := hub.New(config)
	if err != nil {
		log.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/", games)
	mux.HandleFunc("POST /verify", verify)
	fmt.Printf("Play at http://%s\nGames are saved.\n", listener.Addr())
	log.Fatal((&http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}).Serve(listener))
}

// verify replays a record, for tests that cannot import the game.
func verify(w http.ResponseWriter, r *http.Request) {
	var record engine.Record
	err := json.NewDecoder(r.Body).Decode(&record)
	if err == nil {
		err = record.Verify(party.Arena())
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusUnprocessableEntity)
	}
}
