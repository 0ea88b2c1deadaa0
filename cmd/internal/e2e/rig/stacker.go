package rig

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine/tetris"
)

// TetrisRoom is the view of a room of Tetris.
type TetrisRoom = wire.Room[tetris.View]

// board is what a landing changes.
type board struct {
	Rows   tetris.Rows
	Kind   tetris.Kind
	N      int
	Record string
}

func boardOf(room TetrisRoom) board {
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

// Stacker plays Tetris, game after game, away from the right wall.
type Stacker struct {
	*Tab
	spectator *Tab
	room      string
	history   []sighting // since the server started
	starting  bool       // a start is under way
}

// NewStacker connects a player and a spectator, and opens a game.
func NewStacker(t *testing.T, url string) *Stacker {
	p := &Stacker{Tab: NewTab(t, url), spectator: NewTab(t, url)}
	p.room = p.Must(t, Opening("tetris")).Topic
	p.history = []sighting{{board: boardOf(ViewOf[TetrisRoom](p.Tab, p.room))}}
	p.OnView = p.remember
	return p
}

func (p *Stacker) remember(topic string) {
	if topic == p.room {
		if now := boardOf(ViewOf[TetrisRoom](p.Tab, p.room)); now != p.history[len(p.history)-1].board {
			p.history = append(p.history, sighting{now, time.Now()})
		}
	}
}

// Resume implements [Actor].
func (p *Stacker) Resume(l *Ledger, url string) {
	p.Connect(l.T, url)
	p.spectator.Connect(l.T, url)
	p.spectator.Must(l.T, InRoom("watch", p.room))
	found := ViewOf[TetrisRoom](p.spectator, p.room)
	p.checkBoard(l, boardOf(found), l.KilledAt.Add(-time.Second))
	l.ExpectRecord(found.Record)
	p.history, p.starting = []sighting{{board: boardOf(found)}}, false
	if found.Record == "" && found.State.Piece.N > 0 {
		l.Check("Tetris pause", found.Status == wire.Paused, wire.Paused, found.Status)
	}
	p.OnView = func(topic string) {
		if topic == p.room {
			back := ViewOf[TetrisRoom](p.Tab, p.room)
			l.Check("Tetris return", back.State == found.State && back.Status != wire.Paused, found, back)
			p.OnView = p.remember
		}
	}
	topic := p.Must(l.T, Opening("tetris")).Topic
	l.Check("Tetris room", topic == p.room, p.room, topic)
}

// checkBoard allows the board that was showing at savedBy, any seen since, and one that was saved but not yet sent.
func (p *Stacker) checkBoard(l *Ledger, found board, savedBy time.Time) {
	due := 0
	for i, seen := range p.history {
		if seen.at.Before(savedBy) {
			due = i
			l.ExpectRecord(seen.Record)
		}
	}
	unsent := found.grewFrom(p.history[len(p.history)-1].board) || (p.starting && found.N > 0 && found.Record == "")
	seen := slices.ContainsFunc(p.history[due:], func(s sighting) bool { return s.board == found })
	l.Check("Tetris board", seen || unsent, p.history[due].board, found)
}

// Step implements [Actor].
func (p *Stacker) Step(rng *rand.Rand) error {
	view := ViewOf[TetrisRoom](p.Tab, p.room)
	if view.Status != wire.Playing {
		p.starting = true
		_, err := p.Ask(InRoom("start", p.room))
		p.starting = err != nil
		return err
	}
	move := []string{"left", "right", "right", "down"}[rng.IntN(4)]
	if view.State.Piece.X > 4 {
		move = "down"
	}
	answer, err := p.Ask(wire.Request{Op: "act", Topic: p.room, Move: move})
	if answer.Code == wire.ErrNotAllowed && ViewOf[TetrisRoom](p.Tab, p.room).Status == wire.Over {
		return nil
	}
	return err
}

// Settle implements [Actor].
func (p *Stacker) Settle() { _ = p.Drain() }
