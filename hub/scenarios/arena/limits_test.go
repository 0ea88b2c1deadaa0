package arena_test

import (
	"net/http"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/throwdown-games/throwdown/hub"
	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func TestWhatCannotBeHostedOrEnteredIsRefusedWithItsCause(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		for cause, r := range map[string]Request{
			"played alone":       hostOf("tetris", 60),
			"no game":            hostOf("chess", 60),
			"not 4":              hostOf("rps", 4),
			"not 86401":          hostOf("rps", 86_401),
			"visible":            With(hostOf("rps", 60), "title", " "),
			"60 characters":      With(hostOf("rps", 60), "title", strings.Repeat("é", 61)),
			"line breaks":        With(hostOf("rps", 60), "title", "a\nb"),
			"option clock":       With(hostOf("rps", 60), "options", Object{"clock": 601}),
			`"topic" or a "code`: {"op": "enter"},
			`"player"`:           {"op": "reset_name", "topic": "T"},
		} {
			assert.Contains(t, ada.Refused("bad_request", r).Message, cause)
		}
		for _, id := range []string{"lobby", ada.OK(Open("rps")).Topic, "TAAAAAAAAAAAAAAAA"} {
			ada.Refused("not_found", Request{"op": "enter", "topic": id})
			ada.Refused("not_found", finish(id))
			assert.Equal(t, http.StatusNotFound, s.Browser().Get("/api/tournaments/"+id+"/standings.csv").Status)
		}

		first := ada.OK(With(hostOf("rps", 5), "title", strings.Repeat("é", 60))).Topic
		ada.OK(hostOf("rps", 86_400))
		ada.OK(hostOf("rps", 60))
		ada.Refused("not_allowed", hostOf("rps", 60))
		ada.OK(finish(first))
		ada.Sees("me", `{"tournaments":{%q:{"over":true}}}`, first)
		ada.OK(hostOf("rps", 60))
	})
}

func TestAPlayerIsInAtMostTwentyTournaments(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada := s.Player("Ada")
		var last *event
		for range 20 {
			last = newEvent(s, hostOf("rps", 60))
			ada.OK(enter(last.code))
		}
		ada.Refused("not_allowed", enter(newEvent(s, hostOf("rps", 60)).code))
		ada.OK(enter(last.code))
	})
}

func TestTournamentsThatAreOverDoNotPileUp(t *testing.T) {
	OneMachineScenario(t, TakesLong, func(_ *testing.T, s *Server) {
		host, ada := s.Player("Host"), s.Player("Ada")
		var ids []string
		for range 60 {
			made := host.OK(hostOf("rps", 60))
			ada.OK(enter(made.Code))
			host.OK(finish(made.Topic))
			ids = append(ids, made.Topic)
			Pass(time.Second)
		}
		host.Refused("not_allowed", hostOf("rps", 60))
		ada.Has("me", `{"tournaments":{%q:null,%q:{"over":true}}}`, ids[8], ids[10])
		Pass(time.Hour)
		host.OK(hostOf("rps", 60))
	})
}

func TestWrongCodesAreLimitedForAPlayerAndForAnAddress(t *testing.T) {
	OneMachineScenario(t, CountsPerNode, func(_ *testing.T, s *Server) {
		e := newEvent(s, hostOf("rps", 60))
		s.PassOn(func(r *http.Request) { r.Header.Set("X-Forwarded-For", "203.0.113.7") })
		for range 10 {
			guesser := s.Player("Guesser")
			guesser.OK(Request{"op": "peek", "code": e.code})
			for range 10 {
				guesser.Refused("not_found", enter("AAAAAA"))
			}
			guesser.Refused("rate_limited", enter(e.code))
		}
		neighbour := s.Player("Neighbour")
		neighbour.Refused("rate_limited", enter(e.code))
		Pass(time.Minute)
		neighbour.OK(enter(e.code))
	}, func(c *hub.Config) { c.TrustedProxies = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")} })
}

func TestNamesStayTextInASpreadsheet(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		e := newEvent(s, hostOf("rps", 60))
		cells := map[string]string{
			"=1+1": "'=1+1", "+a": "'+a", "-a": "'-a", "@a": "'@a", "＝1": "'＝1", "a;=1": "a;'=1", "007": "'007", "1/2": "'1/2",
			`a,"b"`: `"a,""b"""`, "李小龍": "李小龍", "50 Cent": "50 Cent", "Jo-Ann": "Jo-Ann",
			"Jan 2": "'Jan 2", "3 May": "'3 May", "True": "'True", "１２３": "'１２３", "April": "April", "Mark 2": "Mark 2",
		}
		for name := range cells {
			e.entrant(name)
		}
		csv := s.Browser().Get("/api/tournaments/" + e.id + "/standings.csv").Body
		for _, cell := range cells {
			assert.Contains(t, csv, ","+cell+",0,0,0\r\n")
		}
	})
}
