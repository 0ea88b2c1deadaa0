package console_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func TestAnOperatorRenamesBansUnbansAndDeletes(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		browser := s.Browser()
		rude := browser.Tab()
		rude.OK(Name("Rude"))
		player := "/api/players/" + rude.ID

		do(s, "POST "+strings.ToLower(player)+"/rename", `{"name":" Polite "}`+"\r\n")
		rude.Sees("me", `{"name":"Polite"}`)

		do(s, "POST "+player+"/ban", "")
		assert.Contains(t, rude.Closed(4003), "banned")
		Pass(s.LobbyTime())
		for _, query := range []string{"among=banned", "q=polite"} {
			assert.Equal(t, []item{{ID: rude.ID, Name: "Polite", Banned: true}}, get[list](s, "/api/players?"+query).Items, query)
		}

		do(s, "POST "+player+"/unban", "")
		assert.Empty(t, labels(s, "/api/players?among=banned"))
		back := browser.Tab()
		back.Has("me", `{"name":"Polite"}`)

		do(s, "DELETE "+player, "")
		assert.Contains(t, back.Closed(4003), "deleted")
		Pass(s.LobbyTime())
		assert.Empty(t, labels(s, "/api/players?among=all"))
		for _, action := range []string{"renamed", "banned", "unbanned", "deleted"} {
			assert.Regexp(t, " "+action+" a player.* player="+rude.ID, s.Log.String())
		}
	})
}

func TestAnOperatorEndsARoomAndATournament(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada, _, room := s.Match()
		do(s, "POST /api/rooms/"+room+"/end", "")
		ada.Sees(room, `{"status":"over","reason":"abandoned"}`)

		hosted := ada.OK(Request{"op": "host", "game": "rpsls", "title": "Friday Night", "seconds": 600})
		code := ada.Text(hosted.Topic, "code")
		for _, query := range []string{"", "night", strings.ToLower(code[:3] + "+" + code[3:])} {
			assert.Equal(t, []string{"Friday Night"}, labels(s, "/api/tournaments?q="+query), query)
		}
		assert.Empty(t, labels(s, "/api/tournaments?q=saturday"))
		do(s, "POST /api/tournaments/"+hosted.Topic+"/end", "")
		ada.Sees(hosted.Topic, `{"status":"over"}`)
		assert.Empty(t, labels(s, "/api/tournaments"))
		assert.Empty(t, labels(s, "/api/rooms"))
		assert.Contains(t, s.Log.String(), hosted.Topic)
	})
}

func TestANoticeStaysForItsTimeOrUntilItIsTakenDown(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		do(s, "POST /api/notice", `{"text":"Pizza is here","seconds":5}`)
		ada.Sees("me", `{"notice":"Pizza is here"}`)
		Pass(2 * time.Second)
		assert.JSONEq(t, `{"text":"Pizza is here","seconds":3}`, do(s, "GET /api/notice", ""))

		do(s, "POST /api/notice", `{"text":"Last round"}`)
		Pass(5 * time.Second)
		ada.Has("me", `{"notice":"Last round"}`)
		do(s, "DELETE /api/notice", "")
		ada.Sees("me", `{"notice":null}`)
		assert.JSONEq(t, `{"text":"","seconds":0}`, do(s, "GET /api/notice", ""))
	})
}

func TestABadActionIsRefusedInJSONAndChangesNothing(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		rename := "POST /api/players/" + ada.ID + "/rename"
		for _, c := range []struct {
			line, body string
			status     int
			code       string
		}{
			{rename, "", 400, "bad_request"},
			{rename, "{}", 400, "bad_request"},
			{rename, "name=Bo", 400, "bad_request"},
			{rename, `{"name":"` + strings.Repeat("o", 25) + `"}`, 400, "bad_name"},
			{rename, `{"name":"` + strings.Repeat("o", 9000) + `"}`, 400, "bad_request"},
			{"POST /api/notice", `{"text":" "}`, 400, "bad_request"},
			{"POST /api/notice", `{"text":"Hello","minutes":5}`, 400, "bad_request"},
			{"POST /api/notice", `{"text":"Hello","seconds":99999999999}`, 400, "bad_request"},
			{"POST /api/players/AAAAAAAAAAAAAAAA/ban", "", 404, "not_found"},
			{"DELETE /api/players/a%20b.%3E%0D%0A", "", 404, "not_found"},
			{"POST /api/rooms/AAAAAAAAAAAAAAAA/end", "", 404, "not_found"},
			{"POST /api/rooms/lobby/end", "", 404, "not_found"},
			{"POST /api/tournaments/TAAAAAAAAAAAAAAAA/end", "", 404, "not_found"},
		} {
			response := call(s, c.line, c.body)
			assert.Equal(t, c.status, response.Code, "%s %.30s", c.line, c.body)
			assert.Contains(t, response.Body.String(), `"code":"`+c.code+`"`, "%s %.30s", c.line, c.body)
		}
		assert.Equal(t, http.StatusMethodNotAllowed, call(s, "GET /api/players/"+ada.ID+"/ban", "").Code)
		Settle()
		ada.Has("me", `{"name":"Ada","notice":null}`)
	})
}
