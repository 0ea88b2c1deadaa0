package rig

import (
	"strings"
	"testing"
	"time"

	"github.com/throwdown-games/throwdown/hub/internal/hubtest"
)

// The words that scenarios are written in.

type (
	Tab     = hubtest.Tab
	Request = hubtest.Request
	Object  = map[string]any
)

var Pass, Settle = hubtest.Pass, hubtest.Settle

const Instant = time.Millisecond

func Ping() Request                { return Request{"op": "ping"} }
func Name(name string) Request     { return Request{"op": "name", "name": name} }
func Find(name string) Request     { return Request{"op": "find", "name": name} }
func Open(game string) Request     { return Request{"op": "open", "game": game} }
func Watch(topic string) Request   { return Request{"op": "watch", "topic": topic} }
func Unwatch(topic string) Request { return Request{"op": "unwatch", "topic": topic} }
func Start(room string) Request    { return Request{"op": "start", "topic": room} }
func Restart(room string) Request  { return Request{"op": "restart", "topic": room} }
func Withdraw(room string) Request { return Request{"op": "withdraw", "topic": room} }
func Leave(room string) Request    { return Request{"op": "leave", "topic": room} }
func Invite() Request              { return Request{"op": "challenge"} }
func Challenge(to *Tab) Request    { return Request{"op": "challenge", "to": to.ID} }
func Peek(id string) Request       { return Request{"op": "peek", "challenge": id} }
func Accept(id string) Request     { return Request{"op": "accept", "challenge": id} }
func Decline(id string) Request    { return Request{"op": "decline", "challenge": id} }

func Act(room, move string) Request { return Request{"op": "act", "topic": room, "move": move} }

func Pick(room string, round int, shape string) Request {
	return With(Act(room, shape), "args", Object{"round": round})
}

func With(r Request, field string, value any) Request {
	r[field] = value
	return r
}

func FirstTo(wins int, r Request) Request { return With(r, "options", Object{"first_to": wins}) }

// Agree has b accept a's challenge. Neither watches the room yet.
func Agree(a, b *Tab) (room string) {
	return b.OK(Accept(a.OK(Challenge(b)).Challenge)).Topic
}

// Match returns Ada in seat a and Bo in seat b of a match that both are watching.
func (s *Server) Match() (ada, bo *Tab, room string) {
	ada, bo = s.Player("Ada"), s.Player("Bo")
	room = Agree(ada, bo)
	ada.OK(Watch(room))
	bo.OK(Watch(room))
	ada.Sees(room, `{"seats":{"b":{"away":null}}}`)
	Settle() // their coming is saved
	return ada, bo, room
}

// Spectator returns a new player who watches a topic.
func (s *Server) Spectator(topic string) *Tab {
	spectator := s.Player("Spectator")
	spectator.OK(Watch(topic))
	return spectator
}

// PlayTetris starts a game in the player's Tetris room.
func PlayTetris(player *Tab) (room string) {
	room = player.OK(Open("tetris")).Topic
	player.OK(Start(room))
	return room
}

// DropUntilOver hurries each piece down until the Tetris game has a record.
func DropUntilOver(player *Tab, room string) {
	for player.Get(room, "record") == nil {
		for range 20 {
			player.Tell(Act(room, "down"))
		}
		Pass(time.Second)
	}
}

// WinRounds has winner take the next rounds of a match.
func WinRounds(rounds int, room string, winner, loser *Tab) {
	for range rounds {
		round := winner.Int(room, "state.round")
		loser.OK(Pick(room, round, "lizard"))
		winner.OK(Pick(room, round, "rock"))
		loser.Sees(room, `{"state":{"last":{"round":%d}}}`, round)
	}
}

// UntilStacked is longer than any Tetris game that is left alone.
const UntilStacked = 5 * time.Minute

// PlainSpectator can fall behind on one game, whose compact patches are too small for that.
func (s *Server) PlainSpectator(room string) *Tab {
	spectator := s.Browser().Plain().Tab()
	spectator.OK(Watch(room))
	return spectator
}

// ALongWhile outlasts the grace time, an idle room and a challenge. It is shorter in a cluster, whose every second takes work.
func (s *Server) ALongWhile() time.Duration {
	if s.Nodes != nil {
		return 150 * time.Second
	}
	return time.Hour
}

// LobbyTime is how long a room's count of watchers may take to reach the lobby: a second in the room, and the lobby's own delay.
func (s *Server) LobbyTime() time.Duration {
	if s.Nodes != nil {
		return 4 * time.Second
	}
	return 2 * time.Second
}

func QueueFor(game string) Request { return Request{"op": "queue", "game": game} }

// Patterns for the view of a match. Countdown takes the seconds that seat b has left.
const (
	BothPresent = `{"status":"playing","seats":{"a":{"away":null,"forfeit_in":null},"b":{"away":null,"forfeit_in":null}}}`
	Countdown   = `{"status":"playing","seats":{"b":{"away":true,"forfeit_in":%d}}}`
)

func Joined(frames []hubtest.Message) string {
	var all strings.Builder
	for _, frame := range frames {
		all.WriteString(frame.Raw + "\n")
	}
	return all.String()
}

// FallsIn checks that the piece falls one row after exactly d, and not before.
func FallsIn(t *testing.T, d time.Duration, player *Tab, room string) {
	t.Helper()
	y := player.Int(room, "state.piece.y")
	Pass(d - Instant)
	player.Has(room, `{"state":{"piece":{"y":%d}}}`, y)
	Pass(Instant)
	player.Has(room, `{"state":{"piece":{"y":%d}}}`, y+1)
}
