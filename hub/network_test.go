package hub_test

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
)

func TestASpectatorWhoStopsReadingCostsOnlyThemselves(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		room := playTetris(ada)
		stalled, reading := s.spectator(room), s.spectator(room)
		pass(time.Second)
		stalled.Stall()
		const moves = 1500
		seen := reading.During(func() {
			for i := range moves {
				asked := time.Now()
				require.Equal(t, asked, ada.OK(act(room, []string{"right", "left"}[i%2])).At)
				pass(10 * time.Millisecond)
			}
		})
		assert.Len(t, seen, moves+15, "every move and tick")
		assert.InDelta(t, 1, s.metric("resyncs_total"), 0)

		backlog, size := stalled.During(stalled.Resume), 0
		for _, m := range backlog {
			size += len(m.Raw)
		}
		assert.Less(t, size, 100<<10, "the link's 64 KiB, and 32 in the server")
		assert.Equal(t, "state", backlog[len(backlog)-1].Type)
		assert.JSONEq(t, reading.View(room), stalled.View(room))
	})
}

// congest stops a tab's reading, and asks for more states than its link and the server will hold.
func congest(player *tab, tetris string) {
	player.Stall()
	for range 220 {
		player.Send(watch(tetris))
		pass(30 * time.Millisecond)
	}
}

func TestADroppedPatchIsAnsweredAfterTheFreshState(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada, bo, room := s.match()
		tetris := ada.OK(open("tetris")).Topic
		s.disk.set(fault{delay: 8 * time.Second})
		id := ada.Send(pick(room, 1, "rock"))
		congest(ada, tetris)
		bo.Sees(room, `{"state":{"picked":{"a":true}}}`)
		s.disk.set(fault{})

		frames := slices.DeleteFunc(ada.During(ada.Resume), func(m hubtest.Message) bool { return m.Topic != room && m.Re != id })
		require.Len(t, frames, 2)
		assert.Equal(t, []string{"state", "ok"}, []string{frames[0].Type, frames[1].Type})
		ada.Has(room, `{"state":{"pick":"rock"}}`)
	})
}

func TestAPulledCableLeavesTheLobbyWithin45Seconds(t *testing.T) {
	for doing, prepare := range map[string]func(*tab){
		"idle":      func(*tab) { pass(10*time.Second + instant) },
		"playing":   func(player *tab) { playTetris(player) },
		"congested": func(player *tab) { congest(player, player.OK(open("tetris")).Topic) },
	} {
		t.Run(doing, func(t *testing.T) {
			scenario(t, func(t *testing.T, s *server) {
				bo, ada := s.spectator("lobby"), s.Player("Ada")
				prepare(ada)
				bo.Sees("lobby", `{"online":2}`)
				ada.Stall()
				bo.SeesWithin(45*time.Second, "lobby", `{"online":1,"players":{%q:null}}`, ada.ID)
				assert.InDelta(t, 1, s.metric("connections"), 0)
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
	scenario(t, func(_ *testing.T, s *server) {
		h := s.hub
		s.Swap(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { h.ServeHTTP(impatientProxy{w}, r) }))
		idle, muttering := s.Player("Ada"), s.Player("Bo")
		for range 120 {
			muttering.Tell(ping()) // without an id, so nothing comes back
			pass(5 * time.Second)
		}
		idle.OK(ping())
		muttering.OK(ping())
	})
}
