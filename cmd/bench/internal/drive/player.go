package drive

import (
	"fmt"
	"sync"

	"github.com/throwdown-games/throwdown/client/wire"
)

// tetrisPlayer sweeps its piece from side to side. Only a move that shifts the piece
// counts: one that a tick overtakes and blocks is sent again, and one for which there is no
// room waits for the next update. Either way, the time lost counts against the server.
type tetrisPlayer struct {
	*link
	on    Events
	room  string
	trail trail

	mu              sync.Mutex
	board           board
	heading         int
	asked, answered int
	inFlight        []int // the direction of each move that has no answer yet
	lastID, startID int
	request         []byte
}

func (p *tetrisPlayer) Room() string { return p.room }

func (p *tetrisPlayer) Close() error {
	trails.Delete(p.room)
	return p.link.Close()
}

func (p *tetrisPlayer) Move(n int) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.asked = n
	return p.sendMoves()
}

func (p *tetrisPlayer) sendMoves() error {
	for p.answered+len(p.inFlight) < p.asked {
		ahead := 0
		for _, dx := range p.inFlight {
			ahead += dx
		}
		dx := p.board.steer(ahead, p.heading)
		if dx == 0 {
			return nil
		}
		p.heading, p.inFlight = dx, append(p.inFlight, dx)
		p.mark(p.answered+len(p.inFlight), ahead+dx)
		op := `"act","move":"right"`
		if dx == left {
			op = `"act","move":"left"`
		}
		if err := p.send(op); err != nil {
			return err
		}
	}
	return nil
}

func (p *tetrisPlayer) mark(move, ahead int) {
	piece := p.board.State.Piece
	p.trail.mark(move, stop{piece.N, piece.X + ahead})
}

func (p *tetrisPlayer) start() error {
	p.startID = p.lastID + 1
	return p.send(`"start"`)
}

func (p *tetrisPlayer) send(op string) error {
	p.lastID++
	p.request = fmt.Appendf(p.request[:0], `{"id":%d,"op":%s,"topic":"%s"}`, p.lastID, op, p.room)
	return p.write(p.request)
}

func (p *tetrisPlayer) handle(message []byte) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	wasOver := p.board.Status == "over"
	e, err := p.board.apply(message)
	if err != nil {
		return err
	}
	answersMove := e.Re != 0 && e.Re != p.startID && len(p.inFlight) > 0
	if overtakenByEnd := answersMove && wasOver && e.Code == wire.ErrNotAllowed; !overtakenByEnd && e.err() != nil {
		return e.err()
	}
	if answersMove {
		p.inFlight = append(p.inFlight[:0], p.inFlight[1:]...)
		if e.isUpdate() {
			p.answered++
			p.mark(p.answered, 0)
			p.on.Answered(p.answered)
		}
	}
	if e.isUpdate() {
		p.on.Update(len(message), p.answered)
	}
	if !wasOver && p.board.Status == "over" {
		return p.start()
	}
	return p.sendMoves()
}
