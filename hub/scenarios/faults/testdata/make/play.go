package main

import (
	"context"
	"encoding/json"
	"log"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/throwdown-games/throwdown/client/wire"
)

// seen is what the clients knew as the server stopped.
type seen struct {
	Time    time.Time
	IDs     map[string]string // of rooms and challenges, by what they are
	Players map[string]*player
	Records map[string]json.RawMessage
}

type object = map[string]any

// play leaves something of every kind in a server. Its players take turns at two addresses.
func play(here, there string) seen {
	ada, bo, cy, di := join(here, "Ada"), join(there, "Bo"), join(here, "Çy 🎲"), join(there, "Di")
	ids := map[string]string{}

	ids["solo"] = ada.ask(object{"op": "open", "game": "rpsls"}).Topic
	for round, shape := range []string{"rock", "spock", "lizard", "paper", "scissors"} {
		ada.pick(ids["solo"], round+1, shape)
	}

	ids["finished tetris"] = bo.playTetris(func(r room) bool { return r.Record != "" })
	ids["paused tetris"] = ada.playTetris(func(r room) bool { return r.State.Piece.N == 5 })
	ada.ask(object{"op": "unwatch", "topic": ids["paused tetris"]})
	di.watch(ids["paused tetris"])
	di.await(ids["paused tetris"], func(r room) bool { return r.Status == "paused" && r.Watchers == 1 })

	ids["running"] = match(ada, bo, 1)
	ada.pick(ids["running"], 2, "spock")
	ids["offered"] = match(cy, ada, 2)
	ada.ask(object{"op": "start", "topic": ids["offered"]})
	ids["left"] = match(bo, cy, 1)
	bo.ask(object{"op": "leave", "topic": ids["left"]})

	ids["challenge"] = di.ask(object{"op": "challenge", "to": cy.id, "game": "rps", "options": object{"first_to": 5}}).Challenge
	ids["invite"] = bo.ask(object{"op": "challenge"}).Challenge

	time.Sleep(3 * time.Second) // for the news to reach every list, and the store
	s := seen{Time: time.Now().UTC(), IDs: ids, Players: map[string]*player{"ada": ada, "bo": bo, "cy": cy, "di": di}, Records: map[string]json.RawMessage{}}
	for _, p := range s.Players {
		for topic := range p.Views {
			p.watch(topic)
			if record := p.room(topic).Record; record != "" {
				s.Records[record] = get(here + "/api/records/" + record)
			}
		}
	}
	return s
}

// match starts a match to two wins, of which a takes some rounds.
func match(a, b *player, rounds int) (id string) {
	time.Sleep(time.Second) // for a's node to hear that b is online
	challenge := a.ask(object{"op": "challenge", "to": b.id, "options": object{"first_to": 2}}).Challenge
	id = b.ask(object{"op": "accept", "challenge": challenge}).Topic
	a.watch(id)
	b.watch(id)
	for round := 1; round <= rounds; round++ {
		a.pick(id, round, "rock")
		b.pick(id, round, "lizard")
	}
	return id
}

// player is a connection that reads only while it waits for something.
type player struct {
	Cookie string
	Views  map[string]json.RawMessage // of the topics that it watches

	id       string
	conn     *websocket.Conn
	requests int64
}

type room struct {
	Status, Record string
	Watchers       int
	State          struct{ Piece struct{ N int } }
}

func join(url, name string) *player {
	conn, response, err := websocket.Dial(context.Background(), url+"/ws", nil)
	check(err)
	cookie := must(http.ParseSetCookie(response.Header.Get("Set-Cookie")))
	p := &player{Cookie: cookie.Name + "=" + cookie.Value, Views: map[string]json.RawMessage{}, conn: conn}
	p.ask(object{"op": "name", "name": name})
	var me wire.Me
	check(json.Unmarshal(p.Views["me"], &me))
	p.id = me.ID
	return p
}

func (p *player) read() (m wire.Message) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	check(wsjson.Read(ctx, p.conn, &m))
	switch m.Type {
	case wire.TypeState:
		p.Views[m.Topic] = m.Data
	case wire.TypePatch:
		p.Views[m.Topic] = must(wire.Apply(p.Views[m.Topic], m.Data))
	case wire.TypeError:
		log.Panic(m.Message)
	}
	return m
}

func (p *player) ask(request object) (answer wire.Message) {
	p.requests++
	request["id"] = p.requests
	check(wsjson.Write(context.Background(), p.conn, request))
	for answer.Re != p.requests {
		answer = p.read()
	}
	if request["op"] == "unwatch" || request["op"] == "leave" {
		delete(p.Views, request["topic"].(string))
	}
	return answer
}

func (p *player) watch(topic string) { p.ask(object{"op": "watch", "topic": topic}) }

func (p *player) pick(id string, round int, shape string) {
	p.ask(object{"op": "act", "topic": id, "move": shape, "args": object{"round": round}})
}

func (p *player) room(id string) (r room) {
	check(json.Unmarshal(p.Views[id], &r))
	return r
}

func (p *player) await(id string, holds func(room) bool) {
	for !holds(p.room(id)) {
		p.read()
	}
}

// playTetris moves each piece a little, until it has had enough.
func (p *player) playTetris(enough func(room) bool) (id string) {
	id = p.ask(object{"op": "open", "game": "tetris"}).Topic
	p.ask(object{"op": "start", "topic": id})
	for n := 1; n <= 4; n++ {
		for range n {
			p.ask(object{"op": "act", "topic": id, "move": "right", "args": object{"n": n}})
		}
		p.await(id, func(r room) bool { return r.State.Piece.N > n })
	}
	p.await(id, enough)
	return id
}
