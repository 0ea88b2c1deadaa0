package alone

import (
	"fmt"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
)

const (
	movesPerSecond = 2
	// shortestGame is less than any Tetris game lasts without the down key: five upright bars take 65 ticks.
	shortestGame = time.Minute
)

// game is a player in their own Tetris room.
type game struct {
	*conn
	room    string
	moves   int
	steered int64 // the piece that the moves were for
}

// openGame arrives as a new player, whose game is ready to start.
func (t *trial) openGame(url string) *game {
	c := t.connect(url)
	return &game{conn: c, room: c.call(wire.Request{Op: "open", Game: "tetris"}).topic}
}

// startGames spreads the starts evenly over d, and with them the ticks and the landings.
func (t *trial) startGames(games []*game, d time.Duration) { t.spread(games, d, (*game).keepPlaying) }

// spread makes a request of each game in turn, over d, and waits for the answers.
func (t *trial) spread(games []*game, d time.Duration, request func(*game)) {
	t.schedule(float64(len(games))/d.Seconds(), d, func(i int) {
		if i < len(games) {
			request(games[i])
		}
	})
	t.settle()
}

// keepPlaying begins a game now, and another before that one can be over.
func (g *game) keepPlaying() {
	if g.mayEnd.Load() {
		return
	}
	g.send(wire.Request{Op: "restart", Topic: g.room}, func(a answer) {
		g.trial.expect(a, wire.Playing)
		time.AfterFunc(shortestGame, g.keepPlaying)
	})
}

func (t *trial) expect(a answer, status wire.Status) {
	if a.status != status {
		t.fail(fmt.Errorf("a room is %q, and should be %q", a.status, status))
	}
}

func (g *game) nextMove() wire.Request {
	g.moves++
	return wire.Request{Op: "act", Topic: g.room, Move: [...]string{"left", "right"}[g.moves%2]}
}

// playGames moves in every game for d, and adds the time of each answer to took.
func (t *trial) playGames(games []*game, d time.Duration, took *delays) {
	t.moveInTurn(games, movesPerSecond, (*game).nextMove, d, took)
}

func (t *trial) moveInTurn(games []*game, perSecond int, next func(*game) wire.Request, d time.Duration, took *delays) {
	t.schedule(float64(perSecond*len(games)), d, func(i int) {
		g := games[i%len(games)]
		g.send(next(g), func(a answer) { took.add(a.took) })
	})
	t.settle()
}

// match is two players who watch their RPSLS room.
type match struct {
	host, guest *conn
	room        string
}

func newMatch(host, guest *conn, firstTo int) match {
	invite := host.call(wire.Request{Op: "challenge", Options: map[string]int{"first_to": firstTo}}).challenge
	m := match{host, guest, guest.call(wire.Request{Op: "accept", Challenge: invite}).topic}
	host.watch(m.room)
	guest.watch(m.room)
	return m
}

func (m match) pick(shape string, round int) wire.Request {
	return wire.Request{Op: "act", Topic: m.room, Move: shape, Args: fmt.Appendf(nil, `{"round":%d}`, round)}
}

func (c *conn) watch(topic string) answer { return c.call(wire.Request{Op: "watch", Topic: topic}) }
