package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub"
)

// api is what the front end asks of the club. The hub serves the games themselves.
type api struct {
	club  club
	games *hub.Hub
}

// play starts today's match with another member. If both ask, or one asks twice, the key makes it one match.
func (a api) play(r *http.Request) (any, error) {
	user, err := a.club.user(r)
	if err != nil {
		return nil, err
	}
	other := r.FormValue("with")
	members, err := a.club.members()
	if _, known := members[other]; !known {
		return nil, errors.Join(err, errors.New("there is no such member"))
	}
	first, second := min(user.ID, other), max(user.ID, other)
	room, err := a.games.StartMatch(r.Context(), hub.Match{
		Key:     fmt.Sprintf("%s v %s on %s", first, second, time.Now().Format(time.DateOnly)),
		Game:    "rps",
		Users:   []hub.User{{ID: first, Name: first}, {ID: second, Name: second}},
		Options: engine.Options{"first_to": 2},
	})
	return room.ID, err
}

var validName = regexp.MustCompile(`^[a-z0-9]{1,16}$`)

func (a api) logIn(r *http.Request) (any, error) {
	name, password := strings.ToLower(strings.TrimSpace(r.FormValue("name"))), r.FormValue("password")
	if !validName.MatchString(name) || password == "" {
		return nil, errors.New("give a name of up to 16 letters and digits, and a password")
	}
	token, err := a.club.logIn(name, password)
	return map[string]string{"name": name, "token": token}, err
}

func (a api) routes(frontURL string) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /api/login", endpoint(a.logIn))
	mux.Handle("POST /api/play", endpoint(a.play))
	mux.Handle("GET /api/members", endpoint(func(*http.Request) (any, error) { return a.club.members() }))
	mux.HandleFunc("OPTIONS /api/", func(http.ResponseWriter, *http.Request) {})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", frontURL)
		w.Header().Set("Access-Control-Allow-Headers", "Authorization")
		mux.ServeHTTP(w, r)
	})
}

// endpoint answers with JSON, or with an error's text.
type endpoint func(*http.Request) (any, error)

func (e endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	answer, err := e(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(answer) // fails only if the client has gone
}
