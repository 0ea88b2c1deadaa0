package rig

import (
	"github.com/throwdown-games/throwdown/hub"
	"github.com/throwdown-games/throwdown/hub/internal/hubtest"
	"github.com/throwdown-games/throwdown/hub/internal/rig/party"
)

// The words for rooms of several players.

func Host(game string) Request   { return With(Invite(), "game", game) }
func AddBot(room string) Request { return Request{"op": "add_bot", "topic": room} }

func Kick(room, player string) Request { return Request{"op": "kick", "topic": room, "player": player} }

// WithParties adds the games "party" and "arena".
func WithParties(c *hub.Config) { c.Games = append(c.Games, party.New(), party.Arena()) }

// Table is a room with a host. On a cluster, Ada's node runs it, and Bo and Cy are on the other two.
type Table struct {
	Room, Invite string
	Ada, Bo, Cy  *Tab
}

// Table returns a room that is ready, with Ada as its host. All three watch it from their seats.
func (s *Server) Table(game string) Table {
	t := Table{Ada: s.Player("Ada"), Bo: s.Player("Bo"), Cy: s.Player("Cy")}
	made := t.Ada.OK(Host(game))
	t.Room, t.Invite = made.Topic, made.Challenge
	t.Ada.OK(Watch(t.Room))
	t.Seat(t.Bo)
	t.Seat(t.Cy)
	return t
}

// Playing is [Server.Table] once its game has begun.
func (s *Server) Playing(game string) Table {
	t := s.Table(game)
	t.Ada.OK(Start(t.Room))
	Settle()
	return t
}

// Seat has a player come in by the invite, and watch.
func (t Table) Seat(player *Tab) *Tab {
	player.OK(Accept(t.Invite))
	player.OK(Watch(t.Room))
	Settle()
	return player
}

// Win has a player score until the game is over.
func (t Table) Win(player *Tab) {
	for player.Get(t.Room, "status") != "over" {
		player.OK(Act(t.Room, "score"))
	}
	Settle()
}

// Events returns those that came with some frames, each as JSON.
func Events(frames []hubtest.Message) (events []string) {
	for _, frame := range frames {
		for _, event := range frame.Events {
			events = append(events, string(event))
		}
	}
	return events
}
