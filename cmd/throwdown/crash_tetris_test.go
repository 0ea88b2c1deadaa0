package main

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine/tetris"
)

type tetrisRoom = wire.Room[tetris.View]

// board is what a landing changes.
type board struct {
	Rows   tetris.Rows
	Kind   tetris.Kind
	N      int
	Record string
}

func boardOf(room tetrisRoom) board {
	return board{room.State.Rows, room.State.Piece.Kind, room.State.Piece.N, room.Record}
}

// grewFrom reports whether b is later in the same game. A stacker fills no row, so cells only come.
func (b board) grewFrom(old board) bool {
	for y, row := range old.Rows {
		for x := range row {
			if row[x] != '.' && b.Rows[y][x] != row[x] {
				return false
			}
		}
	}
	return old.N > 0 && old.Record == "" && (b.N > old.N || (b.N == old.N && b.Record != ""))
}

type sighting struct {
	board
	at time.Time
}

// stacker plays Tetris, game after game, away from the right wall.
type stacker struct {
	*tab
	spectator *tab
	room      string
	history   []sighting // since the server started
	starting  bool       // a start is under way
}

func newStacker(t *testing.T, url string) *stacker {
	p := &stacker{tab: newTab(t, url), spectator: newTab(t, url)}
	p.room = p.must(t, opening("tetris")).Topic
	p.history = []sighting{{board: boardOf(viewOf[tetrisRoom](p.tab, p.room))}}
	p.onView = p.remember
	return p
}

func (p *stacker) remember(topic string) {
	if topic == p.room {
		if now := boardOf(viewOf[tetrisRoom](p.tab, p.room)); now != p.history[len(p.history)-1].board {
			p.history = append(p.history, sighting{now, time.Now()})
		}
	}
}

func (p *stacker) resume(l *ledger, url string) {
	p.connect(l.t, url)
	p.spectator.connect(l.t, url)
	p.spectator.must(l.t, inRoom("watch", p.room))
	found := viewOf[tetrisRoom](p.spectator, p.room)
	p.checkBoard(l, boardOf(found), l.killedAt.Add(-time.Second))
	l.expectRecord(found.Record)
	p.history, p.starting = []sighting{{board: boardOf(found)}}, false
	if found.Record == "" && found.State.Piece.N > 0 {
		l.check("Tetris pause", found.Status == wire.Paused, wire.Paused, found.Status)
	}
	p.onView = func(topic string) {
		if topic == p.room {
			back := viewOf[tetrisRoom](p.tab, p.room)
			l.check("Tetris return", back.State == found.State && back.Status != wire.Paused, found, back)
			p.onView = p.remember
		}
	}
	topic := p.must(l.t, opening("tetris")).Topic
	l.check("Tetris room", topic == p.room, p.room, topic)
}

// checkBoard allows the board that was showing at savedBy, any seen since, and one that was saved but not yet sent.
func (p *stacker) checkBoard(l *ledger, found board, savedBy time.Time) {
	due := 0
	for i, seen := range p.history {
		if seen.at.Before(savedBy) {
			due = i
			l.expectRecord(seen.Record)
		}
	}
	unsent := found.grewFrom(p.history[len(p.history)-1].board) || (p.starting && found.N > 0 && found.Record == "")
	seen := slices.ContainsFunc(p.history[due:], func(s sighting) bool { return s.board == found })
	l.check("Tetris board", seen || unsent, p.history[due].board, found)
}

func (p *stacker) step(rng *rand.Rand) error {
	view := viewOf[tetrisRoom](p.tab, p.room)
	if view.Status != wire.Playing {
		p.starting = true
		_, err := p.ask(inRoom("start", p.room))
		p.starting = err != nil
		return err
	}
	move := []string{"left", "right", "right", "down"}[rng.IntN(4)]
	if view.State.Piece.X > 4 {
		move = "down"
	}
	answer, err := p.ask(wire.Request{Op: "act", Topic: p.room, Move: move})
	if answer.Code == wire.ErrNotAllowed && viewOf[tetrisRoom](p.tab, p.room).Status == wire.Over {
		return nil
	}
	return err
}

func (p *stacker) settle() { _ = p.drain() }
