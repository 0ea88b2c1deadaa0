package faults_test

import (
	"bufio"
	"net"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/hub/internal/hubtest"
	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func TestASpectatorWhoStopsReadingCostsOnlyThemselves(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		room := PlayTetris(ada)
		stalled, reading := s.PlainSpectator(room), s.Spectator(room)
		Pass(time.Second)
		stalled.Stall()
		const moves = 1500
		seen := reading.During(func() {
			for i := range moves {
				asked := time.Now()
				require.Equal(t, asked, ada.OK(Act(room, []string{"right", "left"}[i%2])).At)
				Pass(10 * time.Millisecond)
			}
		})
		assert.Len(t, seen, moves+15, "every move and tick")
		assert.InDelta(t, 1, s.Metric("resyncs_total"), 0)

		backlog, size := stalled.During(stalled.Resume), 0
		for _, m := range backlog {
			size += len(m.Frame)
		}
		assert.Less(t, size, 20<<10, "16 KiB and a state, though the link would hold 64")
		assert.Equal(t, "state", backlog[len(backlog)-1].Type)
		assert.JSONEq(t, reading.View(room), stalled.View(room))
	})
}

func TestASpectatorOnAPoorLinkStaysAndGetsFewerUpdates(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		room := PlayTetris(ada)
		slow, quick := s.PlainSpectator(room), s.Spectator(room)
		slow.Throttle(500)
		const moves = 2000
		seen := slow.During(func() {
			for i := range moves {
				ada.OK(Act(room, []string{"right", "left"}[i%2]))
				Pass(40 * time.Millisecond)
			}
		})
		assert.InDelta(t, 3, s.Metric("connections"), 0)
		assert.Less(t, len(seen), moves/2)
		assert.True(t, slices.ContainsFunc(seen, func(m hubtest.Message) bool { return m.Type == "state" }), "a merged update")

		slow.Resume()
		Pass(2*time.Second + Instant)
		assert.JSONEq(t, quick.View(room), slow.View(room))
	})
}

func TestACongestedClientThatReadsSlowlyGetsEveryAnswer(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada := s.Player("Ada")
		congest(ada, ada.OK(Open("tetris")).Topic)
		ada.Throttle(500)
		ada.DoWithin(10*time.Minute, Ping())
	})
}

// congest stops a tab's reading, and asks for more states than its link and the server will hold.
func congest(player *Tab, tetris string) {
	player.Stall()
	for range 220 {
		player.Send(Watch(tetris))
		Pass(30 * time.Millisecond)
	}
}

func TestADroppedPatchIsAnsweredAfterTheFreshState(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo, room := s.Match()
		tetris := ada.OK(Open("tetris")).Topic
		s.Disk.Set(Fault{Delay: 8 * time.Second})
		id := ada.Send(Pick(room, 1, "rock"))
		congest(ada, tetris)
		bo.Sees(room, `{"state":{"picked":{"a":true}}}`)
		s.Disk.Set(Fault{})

		frames := slices.DeleteFunc(ada.During(ada.Resume), func(m hubtest.Message) bool { return m.Topic != room && m.Re != id })
		require.Len(t, frames, 2)
		assert.Equal(t, []string{"state", "ok"}, []string{frames[0].Type, frames[1].Type})
		ada.Has(room, `{"state":{"pick":"rock"}}`)
	})
}

func TestCompactPatchesGoOnAfterTheStateThatReplacedSome(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, slow := s.Player("Ada"), s.Browser().Compact().Tab()
		room := PlayTetris(ada)
		slow.OK(Watch(room))
		Pass(2 * time.Second)
		congest(slow, slow.OK(Open("tetris")).Topic)
		ada.OK(Act(room, "right")) // the first patch with this path
		assert.True(t, slices.ContainsFunc(slow.During(slow.Resume), func(m hubtest.Message) bool { return m.Topic == room && m.Type == "state" }))

		ada.OK(Act(room, "right"))
		frames := slow.During(func() { ada.OK(Act(room, "right")) })
		require.Len(t, frames, 1)
		assert.Len(t, frames[0].Frame, 3)
		slow.Sees(room, `{"state":{"piece":{"x":3,"y":%d}}}`, ada.Int(room, "state.piece.y"))
	})
}

func TestAPulledCableLeavesTheLobbyWithin45Seconds(t *testing.T) {
	for doing, prepare := range map[string]func(*Tab){
		"idle":      func(*Tab) { Pass(10*time.Second + Instant) },
		"playing":   func(player *Tab) { PlayTetris(player) },
		"congested": func(player *Tab) { congest(player, player.OK(Open("tetris")).Topic) },
	} {
		t.Run(doing, func(t *testing.T) {
			Scenario(t, func(t *testing.T, s *Server) {
				bo, ada := s.Spectator("lobby"), s.Player("Ada")
				prepare(ada)
				bo.Sees("lobby", `{"online":2}`)
				ada.Stall()
				bo.SeesWithin(45*time.Second, "lobby", `{"online":1,"players":{%q:null}}`, ada.ID)
				assert.InDelta(t, 1, s.Metric("connections"), 0)
			})
		})
	}
}

// impatientProxy cuts a connection on which the server has sent nothing for 30 s.
type impatientProxy struct{ http.ResponseWriter }

type proxiedConn struct {
	net.Conn
	cut *time.Timer
}

func (c proxiedConn) Write(p []byte) (int, error) {
	c.cut.Reset(30 * time.Second)
	return c.Conn.Write(p)
}

func (p impatientProxy) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffered, err := http.NewResponseController(p.ResponseWriter).Hijack()
	return proxiedConn{conn, time.AfterFunc(30*time.Second, func() { _ = conn.Close() })}, buffered, err
}

func TestAnIdleConnectionOutlastsAProxyThatCutsQuietOnes(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		h := s.Hub
		s.Swap(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { h.ServeHTTP(impatientProxy{w}, r) }))
		idle, muttering := s.Player("Ada"), s.Player("Bo")
		for range 120 {
			muttering.Tell(Ping()) // without an id, so nothing comes back
			Pass(5 * time.Second)
		}
		idle.OK(Ping())
		muttering.OK(Ping())
	})
}
