package tetris

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
)

func move(name, args string) engine.Input {
	return engine.Input{Kind: engine.Move, Seat: "a", Move: name, Args: json.RawMessage(args)}
}

func TestTheWallsHoldAboveTheGridToo(t *testing.T) {
	for kind, width := range map[Kind]int{O: 2, I: 1, S: 3, Z: 3, L: 2, J: 2, T: 3} {
		b := newBoard(t, "")
		b.next(kind)
		assert.Equal(t, engine.Unchanged, b.press("left", 1))
		assert.Equal(t, engine.Minor, b.press("right", Width-width))
		assert.Equal(t, engine.Unchanged, b.press("right", 1))
		assert.Equal(t, engine.Minor, b.press("left", 1))
		assert.Equal(t, Piece{Kind: kind, X: Width - width - 1, Y: -kind.height(), N: 1}, b.Piece)
	}
}

func TestDownNeverLandsAPiece(t *testing.T) {
	b := newBoard(t, "")
	b.next(T)
	assert.Equal(t, engine.Minor, b.press("down", 20))
	assert.Equal(t, engine.Unchanged, b.press("down", 5))
	assert.Equal(t, Piece{Kind: T, Y: 18, N: 1}, b.Piece)
	b.is("")
}

func TestARestingPieceSlidesUnderALedgeUntilItIsBlocked(t *testing.T) {
	b := newBoard(t, `
		..LLLL....
		.....L....
		.....L....`)
	b.next(O)
	b.press("down", 19)
	assert.Equal(t, engine.Unchanged, b.press("right", 1))
	b.press("down", 1)
	assert.Equal(t, engine.Unchanged, b.press("right", 4))
	assert.Equal(t, 1, b.fall())
	b.is(`
		..LLLL....
		...OOL....
		...OOL....`)
}

func TestAMoveForAnotherPieceDoesNothing(t *testing.T) {
	b := newBoard(t, "")
	b.drop("O0")
	for args, want := range map[string]engine.Effect{
		`{"n":1}`: engine.Unchanged, `{"n":3}`: engine.Unchanged, `{"n":0}`: engine.Unchanged,
		`{"n":2}`: engine.Minor, `{}`: engine.Minor, ``: engine.Minor,
	} {
		before := b.Piece
		effect, err := b.Move(move("right", args), b.rng)
		require.NoError(t, err)
		assert.Equal(t, want, effect, args)
		assert.Equal(t, want == engine.Unchanged, before == b.Piece, args)
	}
}

func TestBadArgsComeBeforeABadMoveBeforeAnotherPiece(t *testing.T) {
	b := newBoard(t, "")
	b.next(T)
	before := *b.state
	for _, args := range []string{`{"n":null}`, `{"n":1.5}`, `{"n":"1"}`} {
		_, err := b.Move(move("rotate", args), b.rng)
		assert.Equal(t, engine.Refuse(engine.BadRequest, "The argument n must be a whole number."), err)
	}
	_, err := b.Move(move("rotate", `{"n":9}`), b.rng)
	assert.Equal(t, engine.Refuse(engine.BadMove, `Tetris has no move "rotate"; use left, right or down.`), err)
	assert.Equal(t, before, *b.state)
}

var sink any

func BenchmarkMoveAndView(b *testing.B) {
	s := start(engine.Seed{})
	inputs := [2]engine.Input{move("right", `{"n":1}`), move("left", `{"n":1}`)}
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		if effect, err := s.Step(inputs[i%2]); effect != engine.Minor {
			b.Fatal(effect, err)
		}
		sink = s.View("a")
	}
}

func BenchmarkTickAndView(b *testing.B) {
	s := start(engine.Seed{})
	b.ReportAllocs()
	for b.Loop() {
		if _, err := s.Step(tick); err != nil {
			s = start(engine.Seed{})
		}
		sink = s.View("a")
	}
}
