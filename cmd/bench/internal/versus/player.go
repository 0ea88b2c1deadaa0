package versus

import (
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/drive"
)

// player is the observer of one seat. Its stage's lock guards it.
type player struct {
	*stage
	seat    drive.Seat
	tactics tactics
	playing bool
	sent    int
	due     []time.Duration // of each move that has no answer yet
	piece   drive.Piece
	// Where somebody else watches this board, trail has its changes. In Battle, sights has those of the next seat's.
	trail  []step
	sights sights
	index  int
}

// Update implements [drive.Observer].
func (p *player) Update(view *drive.View, size int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now, due := clock(), time.Duration(0)
	if p.load.watchers == 0 {
		p.count(now, size)
	}
	answered := max(0, min(len(p.due), view.Ack-(p.sent-len(p.due))))
	for _, at := range slices.Backward(p.due[:answered]) {
		if p.timed(at) {
			due = at
			p.tally.answers = append(p.tally.answers, now-at)
		}
	}
	p.due = slices.Delete(p.due, 0, answered)
	p.playing, p.index = view.Playing, view.Seat
	if view.Playing {
		p.tactics.see(view)
	}
	if len(view.Boards) > 0 {
		p.follow(view, now, due)
	}
}

func (p *player) follow(view *drive.View, now, due time.Duration) {
	piece := view.Boards[view.Seat].Piece
	if p.timed(now) && piece.Kind != 0 && piece.N > p.piece.N {
		p.tally.landings++
	}
	if piece != p.piece && (len(view.Boards) > 1 || p.load.watchers > 0) {
		p.trail = append(p.trail, step{piece, due})
	}
	if len(view.Boards) > 1 {
		p.sights.add(view.Boards[(view.Seat+1)%len(view.Boards)].Piece, now)
	}
	p.piece = piece
}

// move takes the turn that was due at the given time, whether or not earlier moves have been answered.
func (p *player) move(due time.Duration) {
	p.mu.Lock()
	var move drive.Move
	if p.playing && !p.resting {
		move = p.tactics.next(p.sent + 1)
	}
	if move.Name != "" {
		p.sent, p.due = move.Seq, append(p.due, due)
		if p.timed(due) {
			p.tally.moves++
			if clock()-due > lateMove {
				p.tally.late++
			}
		}
	}
	p.mu.Unlock()
	if move.Name == "" {
		return
	}
	if err := p.seat.Send(move); err != nil {
		p.Failed(err)
	}
}

// spectator is the observer of a connection that watches the stage's first player.
type spectator struct {
	*stage
	sights sights
}

// Update implements [drive.Observer].
func (s *spectator) Update(view *drive.View, size int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := clock()
	s.count(now, size)
	s.sights.add(view.Boards[0].Piece, now)
}

// step is a place of a piece, and a time. In a trail, that is when the move that took it there was due, or 0 if that is not timed.
type step struct {
	piece drive.Piece
	at    time.Duration
}

// sights are the places in which an onlooker saw a piece, and when.
type sights []step

func (s *sights) add(piece drive.Piece, now time.Duration) {
	if len(*s) == 0 || (*s)[len(*s)-1].piece != piece {
		*s = append(*s, step{piece, now})
	}
}

// delays appends how long each timed move of the trail took to be seen, since an onlooker's view has no move number.
// A sight counts for the first step that explains it and for those before, so merging updates hides no delay.
// A move that is not seen by the end has taken until then.
func (s sights) delays(into []time.Duration, trail []step, end time.Duration) []time.Duration {
	pass := func(count int, now time.Duration) {
		for _, passed := range trail[:count] {
			if passed.at != 0 {
				into = append(into, now-passed.at)
			}
		}
		trail = trail[count:]
	}
	for _, sight := range s {
		pass(1+slices.IndexFunc(trail, func(own step) bool { return own.piece == sight.piece }), sight.at)
	}
	pass(len(trail), end)
	return into
}
