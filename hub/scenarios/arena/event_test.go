package arena_test

import (
	"slices"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

// soon is long enough for a round of pairings, and for the views that follow.
const soon = 2 * time.Second

func hostOf(game string, seconds int) Request {
	return Request{"op": "host", "game": game, "title": "Friday night", "seconds": seconds}
}

func enter(code string) Request { return Request{"op": "enter", "code": code} }
func finish(id string) Request  { return Request{"op": "finish", "topic": id} }

// event is a tournament with its host, who does not play.
type event struct {
	*Server
	host     *Tab
	id, code string
}

func newEvent(s *Server, request Request) *event {
	e := &event{Server: s, host: s.Player("Host")}
	made := e.host.OK(request)
	e.id, e.code = made.Topic, made.Code
	return e
}

// duel returns a tournament of a minute that has begun, in which Ada and Bo are at their first match.
func duel(s *Server) (e *event, ada, bo *Tab, room string) {
	e = newEvent(s, hostOf("rpsls", 60))
	ada, bo = e.entrant("Ada"), e.entrant("Bo")
	e.start()
	return e, ada, bo, e.seat(ada, bo)
}

func (e *event) entrant(name string) *Tab {
	player := e.Player(name)
	require.Equal(e.T, e.id, player.OK(enter(e.code)).Topic)
	return player
}

func (e *event) start() {
	e.host.OK(Start(e.id))
	Pass(soon)
}

// seat has some players watch the match that they have been given together.
func (e *event) seat(players ...*Tab) (room string) {
	e.T.Helper()
	room = players[0].Text(e.id, "match")
	for _, player := range players {
		player.Has(e.id, `{"match":%q}`, room)
		player.Has("me", `{"rooms":{%q:{"tournament":%q}}}`, room, e.id)
		player.OK(Watch(room))
	}
	Settle()
	return room
}

// back returns a new connection of a player, which watches the tournament.
func (e *event) back(player *Tab) *Tab {
	tab := player.NewTab()
	tab.OK(Watch(e.id))
	return tab
}

func (e *event) standings() (rows []wire.Standing) {
	e.GetJSON("/api/tournaments/"+e.id+"/standings", &rows)
	return rows
}

func (e *event) points() (points []int) {
	for row := range slices.Values(e.standings()) {
		points = append(points, row.Points)
	}
	return points
}
