package crash_test

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"net/http/httptrace"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

const (
	// rushTick makes each player the load of twenty, and keeps their keys within the limit on moves.
	rushTick    = 50 * time.Millisecond
	keysPerTick = 4
)

// rush is many players with a game of Tetris each, who press keys whether or not the server keeps up.
// They decode next to nothing, because one core has to offer several times what the other can serve.
type rush struct {
	players []*rusher
	playing sync.WaitGroup
	begun   atomic.Bool
	// offered counts the keys that were sent and the ticks that came due.
	offered, slowed, turnedAway atomic.Int64
}

type rusher struct {
	*rig.Tab
	socket net.Conn
	room   string
	entry  string       // the op with which their play begins
	piece  atomic.Int64 // the number of the falling one, or 0 while there is none
	// reached has the time at which each piece was first seen, and then the game's end.
	reached []time.Time
}

// newRush connects new players. One in four has yet to start a game. The rest have paused one, so their load cannot be turned away.
func newRush(t *testing.T, url string, size int) *rush {
	r := &rush{players: make([]*rusher, size)}
	for i := range r.players {
		r.players[i] = &rusher{Tab: &rig.Tab{}, entry: []string{"start", "watch", "watch", "watch"}[i%4]}
	}
	inGroups(t, r.players, func(group []*rusher) {
		for _, p := range group {
			assert.NoError(t, p.prepare(t.Context(), url))
		}
	})
	return r
}

func (p *rusher) prepare(ctx context.Context, url string) error {
	trace := &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) { p.socket = got.Conn }}
	if err := p.Dial(httptrace.WithClientTrace(ctx, trace), url); err != nil {
		return err
	}
	answer, err := p.insist(rig.Opening("tetris"))
	p.room = answer.Topic
	if err != nil || p.entry == "start" {
		return err
	}
	if _, err := p.insist(rig.InRoom("start", p.room)); err != nil {
		return err
	}
	_, err = p.Ask(rig.InRoom("unwatch", p.room))
	return err
}

// insist asks until the server is not too busy, as it may be on a busy machine with no load at all.
func (p *rusher) insist(request wire.Request) (wire.Message, error) {
	for began, pace := time.Now(), time.Tick(100*time.Millisecond); ; <-pace {
		answer, err := p.Ask(request)
		if answer.Code != wire.ErrUnavailable || time.Since(began) > rig.Patience {
			return answer, err
		}
	}
}

// inGroups works on groups side by side, each of as many rooms as one connection can watch.
func inGroups(t *testing.T, players []*rusher, work func([]*rusher)) {
	var working sync.WaitGroup
	for group := range slices.Chunk(players, 50) {
		working.Go(func() { work(group) })
	}
	working.Wait()
	require.False(t, t.Failed())
}

// begin spreads the players' entries over a time. Each player goes on until their connection ends.
func (r *rush) begin(ramp time.Duration) {
	for i, p := range r.players {
		ctx, ended := context.WithCancel(context.Background())
		r.playing.Go(func() {
			defer ended()
			r.watch(p)
		})
		r.playing.Go(func() {
			select {
			case <-time.After(ramp * time.Duration(i) / time.Duration(len(r.players))):
				r.press(ctx, p)
			case <-ctx.Done():
			}
		})
	}
}

func (r *rush) awaitFirstPiece(t *testing.T) {
	require.Eventually(t, r.begun.Load, rig.Patience, time.Millisecond)
}

// leave returns once nobody plays.
func (r *rush) leave() {
	for _, p := range r.players {
		_ = p.socket.Close()
	}
	r.playing.Wait()
}

// press lays pieces side by side. It sends all the keys that are due in one write.
func (r *rush) press(ctx context.Context, p *rusher) {
	right, down := p.frame(`"op":"act","move":"right"`), p.frame(`"op":"act","move":"down"`)
	keys, pace := p.frame(`"op":"`+p.entry+`"`), time.Tick(rushTick)
	var piece, pressed int64
	for due := time.Now().Add(rushTick); ctx.Err() == nil; keys = keys[:0] {
		if falling := p.piece.Load(); falling != piece {
			piece, pressed = falling, 0
		}
		for ; due.Before(time.Now()); due = due.Add(rushTick) {
			if piece == 0 {
				continue
			}
			for range keysPerTick {
				key := down
				if pressed < piece%3*3 {
					key = right
				}
				keys, pressed = append(keys, key...), pressed+1
			}
			r.offered.Add(keysPerTick + 1)
		}
		if len(keys) > 0 {
			_, _ = p.socket.Write(keys) // the reader notices the connection's end
		}
		<-pace
	}
}

// frame is a request in the player's room, as a WebSocket text frame with a mask of zeros.
func (p *rusher) frame(fields string) []byte {
	request := fmt.Sprintf(`{"id":9,"topic":%q,%s}`, p.room, fields)
	return append([]byte{0x81, 0x80 | byte(len(request)), 0, 0, 0, 0}, request...) //nolint:gosec // it is under 126 bytes
}

func (r *rush) watch(p *rusher) {
	defer func() { _ = p.Conn.CloseNow() }()
	var message bytes.Buffer
	for {
		_, reader, err := p.Conn.Reader(context.Background())
		if err != nil {
			return
		}
		message.Reset()
		if _, err := message.ReadFrom(reader); err != nil {
			return
		}
		r.notice(p, message.Bytes())
	}
}

func (r *rush) notice(p *rusher, message []byte) {
	if _, number, found := bytes.Cut(message, []byte(`"n":`)); found {
		var n int64
		_, _ = fmt.Sscan(string(number), &n)
		p.piece.Store(n)
		p.reach(int(n))
		r.begun.Store(true)
	}
	switch {
	case bytes.Contains(message, []byte(`"status":"over"`)):
		p.reach(int(p.piece.Swap(0)) + 1)
	case bytes.Contains(message, []byte(`"slowed":true`)):
		r.slowed.Add(1)
	case bytes.Contains(message, []byte("too busy")):
		r.turnedAway.Add(1)
	}
}

func (p *rusher) reach(step int) {
	for len(p.reached) < step {
		p.reached = append(p.reached, time.Now())
	}
}
