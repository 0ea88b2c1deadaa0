package drive

import (
	"context"
	"fmt"
	"io"
	"sync"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine/tetris"
)

// Throwdown plays real Tetris. It can watch only the games that it plays.
type Throwdown struct{}

// trails holds the *trail of each room that is being played.
var trails sync.Map

// Play implements [Driver].
func (Throwdown) Play(ctx context.Context, url string, on Events) (Player, error) {
	p := &tetrisPlayer{on: on.filled(), heading: right, lastID: 1}
	_, err := dial(ctx, url+"/ws", func(l *link, message []byte) (bool, error) {
		if p.link == nil {
			p.link = l
			return false, l.write([]byte(`{"id":1,"op":"open","game":"tetris"}`))
		}
		e, err := p.board.apply(message)
		switch {
		case err != nil:
			return false, err
		case e.Type == wire.TypeOK && e.Re == 1:
			p.room = e.Topic
			return false, p.start()
		}
		return p.board.Status == "playing", e.err()
	})
	if err != nil {
		return nil, err
	}
	trails.Store(p.room, &p.trail)
	p.listen(p.on, p.handle)
	return p, nil
}

// Watch implements [Driver].
func (Throwdown) Watch(ctx context.Context, url, room string, on Events) (io.Closer, error) {
	found, played := trails.Load(room)
	if !played {
		return nil, fmt.Errorf("room %s is not played by this process", room)
	}
	s := &spectator{on: on.filled(), trail: found.(*trail)}
	asked := false
	l, err := dial(ctx, url+"/ws", func(l *link, message []byte) (bool, error) {
		if !asked {
			asked = true
			return false, l.write(fmt.Appendf(nil, `{"op":"watch","topic":%q}`, room))
		}
		e, err := s.board.apply(message)
		if err != nil {
			return false, err
		}
		return e.Type == wire.TypeState, e.err()
	})
	if err != nil {
		return nil, err
	}
	l.listen(s.on, s.handle)
	return l, nil
}

// Idle implements [Driver].
func (Throwdown) Idle(ctx context.Context, url string, on Events) (io.Closer, error) {
	l, err := dial(ctx, url+"/ws", anyGreeting)
	if err != nil {
		return nil, err
	}
	l.listen(on.filled(), func([]byte) error { return nil })
	return l, nil
}

type spectator struct {
	on    Events
	board board
	trail *trail
	seen  int
}

func (s *spectator) handle(message []byte) error {
	before := s.board.State.Piece
	e, err := s.board.apply(message)
	if err != nil {
		return err
	}
	if e.isUpdate() {
		if piece := s.board.State.Piece; piece.X != before.X || piece.N != before.N {
			s.seen = s.trail.shown(piece, s.seen)
		}
		s.on.Update(len(message), s.seen)
	}
	return e.err()
}

// trail says where each move left the piece, since a spectator's view has no move number.
type trail struct {
	mu    sync.Mutex
	stops []stop
}

type stop struct{ piece, x int }

func (t *trail) mark(move int, at stop) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if move > len(t.stops) {
		t.stops = append(t.stops, at)
	}
	t.stops[move-1] = at
}

// shown returns the first move after seen that explains where the piece is, or else seen.
// Taking the first can make a view seem staler than it is, but never fresher.
func (t *trail) shown(piece tetris.Piece, seen int) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	for i := seen; i < len(t.stops); i++ {
		if t.stops[i] == (stop{piece.N, piece.X}) {
			return i + 1
		}
	}
	return seen
}
