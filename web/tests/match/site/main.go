// Site hosts small games for the tests of the match screen, under the prefix /games.
package main

import (
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/rpsls"
	"github.com/throwdown-games/throwdown/hub"
)

var (
	//go:embed race.js
	module string
	//go:embed page.html
	page string
)

func loginByName(r *http.Request) (hub.User, error) {
	name, valid := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer user:")
	if !valid {
		return hub.User{}, errors.New("not a user")
	}
	return hub.User{ID: name, Name: name}, nil
}

func main() {
	addr, data := flag.String("addr", "", "the address to listen on"), flag.String("data", "", "the folder that keeps the games")
	partner := flag.String("partner", "", "an origin whose users alone may play, each with the token user:NAME")
	flag.Parse()
	listener, err := net.Listen("tcp", *addr)
	if err != nil {
		log.Fatal(err)
	}
	config := hub.Config{DataDir: *data, Prefix: "/games", Games: []engine.Game{
		rpsls.New(),
		race{Name: "race", Title: "Race", Seats: 4, MinSeats: 2, Absence: engine.BotPlays, Module: module},
		race{Name: "sprint", Title: "Sprint", Solo: true, Seats: 8, MinSeats: 2, Absence: engine.Wait, Tick: 50 * time.Millisecond, PerFrame: true, Module: module},
		race{Name: "garbled", Title: "Garbled", Seats: 2, MinSeats: 2, Module: "export function mount( {"},
		race{Name: "paged", Title: "Paged", Seats: 2, Page: "/paged/"},
	}}
	if *partner != "" {
		config.AllowOrigins, config.Login = []string{*partner}, loginByName
	}
	games, err := hub.New(config)
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/games/", games)
	mux.HandleFunc("GET /paged/{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, page) })
	fmt.Printf("http://%s\n", listener.Addr())
	log.Fatal((&http.Server{Handler: mux, ReadHeaderTimeout: time.Minute}).Serve(listener))
}
