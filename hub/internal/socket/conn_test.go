package socket_test

import (
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/gobwas/ws"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func fragment(kind ws.OpCode, last bool, payload string) ws.Frame {
	return ws.NewFrame(kind, last, []byte(payload))
}

func TestMessagesArriveWholeHoweverTheirBytesAreCut(t *testing.T) {
	largest := strings.Repeat("x", 4096)
	data := masked(text("one"), text(""), text(largest),
		fragment(ws.OpText, false, "t"), ws.NewPingFrame([]byte("ping")), fragment(ws.OpContinuation, false, "w"), fragment(ws.OpContinuation, true, "o"),
		fragment(ws.OpBinary, false, ""), fragment(ws.OpContinuation, true, "three"))
	onBothTransports(t, func(t *testing.T, s *server) {
		p, random := s.dial(t), rand.New(rand.NewPCG(1, 2))
		for _, most := range []int{1, 7, 300, len(data)} {
			for rest := data; len(rest) > 0; {
				n := min(len(rest), 1+random.IntN(most))
				p.write(rest[:n])
				rest = rest[n:]
			}
			p.expect("one", "", largest, "ping", "two", "binary three")
		}
	})
}

func TestFramesMayComeWithTheHandshake(t *testing.T) {
	onBothTransports(t, func(t *testing.T, s *server) {
		s.dial(t, text("one"), text("two")).expect("one", "two")
	})
}

func TestAReceiverThatWaitsHoldsUpOnlyItself(t *testing.T) {
	onBothTransports(t, func(t *testing.T, s *server) {
		slow, other := s.dial(t), s.dial(t)
		slow.write(masked(text("wait"), text("one"), text("wait")))
		slow.expect("wait")
		slow.write(masked(text("two")))
		other.write(masked(text("served")))
		other.expect("served")
		slow.far.Send([]byte("nothing has been read since"))
		close(slow.resume)
		slow.expect("nothing has been read since", "one", "wait", "two")
	})
}

func TestNoMessageIsLeftUnreadAmongManyConnections(t *testing.T) {
	onBothTransports(t, func(t *testing.T, s *server) {
		var peers []*peer
		for range 300 {
			peers = append(peers, s.dial(t))
			close(peers[len(peers)-1].resume)
		}
		for round := range 10 {
			message := strings.Repeat(strconv.Itoa(round), 1010+round) // about one read's worth
			for _, p := range peers {
				p.write(masked(text("wait")))
				p.write(masked(text(message)))
			}
			for _, p := range peers {
				p.expect("wait", message)
			}
		}
	})
}

func TestWhatComesJustBeforeTheEndIsServed(t *testing.T) {
	onBothTransports(t, func(t *testing.T, s *server) {
		p := s.dial(t)
		p.write(masked(text("last")))
		require.NoError(t, p.CloseWrite())
		p.expect("last")
		<-p.closed
	})
}

func TestABadFrameClosesTheConnection(t *testing.T) {
	reserved := text("x")
	reserved.Header.Rsv = 4
	half := strings.Repeat("x", 2049)
	cases := map[string]struct {
		data []byte
		code ws.StatusCode
	}{
		"too large":            {masked(text(half + half)), ws.StatusMessageTooBig},
		"too large in parts":   {masked(fragment(ws.OpText, false, half), fragment(ws.OpContinuation, true, half)), ws.StatusMessageTooBig},
		"a vast length":        {[]byte("\x81\xff\x7f\xff\xff\xff\xff\xff\xff\xffmask"), ws.StatusMessageTooBig},
		"a negative length":    {[]byte("\x81\xff\xff\xff\xff\xff\xff\xff\xff\xffmask"), ws.StatusProtocolError},
		"no mask":              {ws.MustCompileFrame(text("x")), ws.StatusProtocolError},
		"a reserved bit":       {masked(reserved), ws.StatusProtocolError},
		"a stray fragment":     {masked(fragment(ws.OpContinuation, true, "x")), ws.StatusProtocolError},
		"a message in another": {masked(fragment(ws.OpText, false, "x"), text("x")), ws.StatusProtocolError},
		"a long ping":          {masked(ws.NewPingFrame([]byte(half))), ws.StatusProtocolError},
		"half a close code":    {masked(ws.NewCloseFrame([]byte{3})), ws.StatusProtocolError},
	}
	onBothTransports(t, func(t *testing.T, s *server) {
		for name, c := range cases {
			t.Run(name, func(t *testing.T) {
				p := s.dial(t)
				p.write(c.data)
				p.expectClose(c.code)
			})
		}
	})
}

func TestEitherEndMayClose(t *testing.T) {
	goodbye := masked(ws.NewCloseFrame(ws.NewCloseFrameBody(1012, "")))
	cases := map[string]func(*peer){
		"the client": func(p *peer) { p.write(goodbye) },
		"the server": func(p *peer) {
			p.far.Close(websocket.StatusServiceRestart, "")
			p.far.Send([]byte("too late"))
			p.write(append(masked(text("too late")), goodbye...))
		},
		"the server, unanswered": func(p *peer) { p.far.Close(websocket.StatusServiceRestart, "") },
	}
	onBothTransports(t, func(t *testing.T, s *server) {
		for name, begin := range cases {
			t.Run(name, func(t *testing.T) {
				p := s.dial(t)
				begin(p)
				p.expectClose(1012)
				rest, err := io.ReadAll(p.frames)
				require.NoError(t, err)
				assert.Empty(t, rest)
				<-p.closed
			})
		}
	})
}

func (p *peer) congest() (sent int) {
	for ; !p.far.Congested(); sent++ {
		p.far.Send([]byte(strings.Repeat(strconv.Itoa(sent%10), 8<<10)))
	}
	return sent
}

func TestAClientThatStopsReadingMissesNothing(t *testing.T) {
	onBothTransports(t, func(t *testing.T, s *server) {
		p := s.dial(t)
		sent := p.congest()
		p.write(masked(text("after")))
		for i := range sent {
			p.expect(strings.Repeat(strconv.Itoa(i%10), 8<<10))
		}
		p.expect("after")
	})
}

func TestAClientThatStopsReadingCannotHoldUpAClose(t *testing.T) {
	onBothTransports(t, func(t *testing.T, s *server) {
		p := s.dial(t)
		p.congest()
		p.far.Send(make([]byte, 16<<20))
		p.far.Close(websocket.StatusServiceRestart, "")
		<-p.closed
	})
}
