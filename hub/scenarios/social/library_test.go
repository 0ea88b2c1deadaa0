package social_test

import (
	"errors"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub"
	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func TestAHubMountsUnderAPrefixInAnotherMux(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		mux := http.NewServeMux()
		mux.Handle("/games/", s.Hub)
		s.Swap(mux)
		browser := s.Browser()
		assert.Contains(t, browser.Get("/games/watch").Body, `<base href="/games/">`)
		assert.Equal(t, http.StatusOK, browser.Get("/games/static/throwdown.js").Status)
		assert.Equal(t, http.StatusNotFound, browser.Get("/watch").Status)
		id := browser.TabAt("/games/ws").OK(Invite()).Challenge
		drawsQROf(t, "http://games.test/games/join/"+id, browser.Get("/games/api/qr/join/"+id))
	}, func(c *hub.Config) { c.Prefix = "/games/" })
}

type paged struct {
	engine.Game
	page string
}

func (g paged) Info() engine.Info {
	info := g.Game.Info()
	info.Page = g.page
	return info
}

func TestTheLobbyNamesAGamesOwnPage(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		s.Spectator("lobby").Has("lobby", `{"games":{"tally":{"page":"/tally/index.html"},"rps":{"page":null}}}`)
	}, WithGame(paged{&Tally{}, "/tally/index.html"}))
}

func TestAPrefixOrPageThatIsNotAPathIsRefused(t *testing.T) {
	for _, path := range []string{"games", "//other.test", "https://other.test/", "/a b", `/"`, "/../x"} {
		_, err := hub.New(hub.Config{Games: []engine.Game{&Tally{}}, DataDir: t.TempDir(), Prefix: path})
		require.ErrorContains(t, err, "is not a path such as /games", path)
		_, err = hub.New(hub.Config{Games: []engine.Game{paged{&Tally{}, path}}, DataDir: t.TempDir()})
		require.ErrorContains(t, err, "a path on this site", path)
	}
}

func withLogin(c *hub.Config) {
	c.Login = func(r *http.Request) (hub.User, error) {
		if r.Header.Get("User") == "banned" {
			return hub.User{}, errors.New("a reason that is not for the client")
		}
		return hub.User{ID: r.Header.Get("User"), Name: "Ada L."}, nil
	}
}

func logIn(s *Server, user string) *Tab {
	browser := s.Browser()
	browser.Header.Set("User", user)
	return browser.Tab()
}

func TestALoginReplacesTheCookie(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := logIn(s, "ada@example.test")
		ada.Has("me", `{"name":"Ada L."}`)
		assert.Empty(t, ada.Browser.Cookies())
		assert.NotContains(t, ada.View("me"), "example.test")
		ada.OK(Name("Countess"))

		s.Restart()
		logIn(s, "ada@example.test").Has("me", `{"id":%q,"name":"Countess"}`, ada.ID)
		assert.NotEqual(t, ada.ID, logIn(s, "bo@example.test").ID)
		assert.Len(t, logIn(s, "").Browser.Cookies(), 1, "a guest")

		banned := s.Browser()
		banned.Header.Set("User", "banned")
		_, refusal := banned.Dial("/ws")
		assert.Equal(t, http.StatusUnauthorized, refusal.Status)
		assert.Equal(t, "log in first\n", banned.Get("/").Body)
	}, withLogin)
}

func TestEachResultIsReportedOnceItIsSaved(t *testing.T) {
	var results chan hub.Result
	Scenario(t, func(t *testing.T, s *Server) {
		ada, bo := logIn(s, "ada@example.test"), s.Player("Bo")
		room := Agree(ada, bo)
		ada.OK(Watch(room))
		bo.OK(Watch(room))
		WinRounds(3, room, ada, bo)
		assert.Equal(t, hub.Result{
			Game: "rpsls", Room: room, Record: ada.Text(room, "record"), Winner: "a", Ended: time.Now().UTC(),
			Ranks: map[engine.Seat]int{"a": 1, "b": 2}, Reason: engine.Played,
			Players: map[engine.Seat]engine.Player{"a": {ID: ada.ID, Name: "Ada L."}, "b": {ID: bo.ID, Name: "Bo"}},
			Users:   map[engine.Seat]string{"a": "ada@example.test"},
		}, <-results)

		solo := PlayTetris(bo)
		bo.SeesWithin(UntilStacked, solo, `{"status":"over"}`)
		assert.Equal(t, solo, (<-results).Room)
		s.Restart()
		assert.Empty(t, results)
		assert.Contains(t, s.Log.String(), "OnResult panicked")
	}, withLogin, func(c *hub.Config) {
		results = make(chan hub.Result, 4)
		c.OnResult = func(result hub.Result) {
			results <- result
			panic("a bug in the hook harms no game")
		}
	})
}

func TestAnInviteFillsFourSeats(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo, cy, di, ed := s.Player("Ada"), s.Player("Bo"), s.Player("Cy"), s.Player("Di"), s.Player("Ed")
		ada.Refused("bad_request", With(Challenge(bo), "game", "tally"))
		id := ada.OK(With(Invite(), "game", "tally")).Challenge
		ed.OK(Accept(id))
		ed.OK(Decline(id))
		ed.Has("me", `{"challenges":{}}`)
		room := bo.OK(Accept(id)).Topic
		cy.OK(Accept(id))
		bo.Has("me", `{"rooms":{},"challenges":{%q:{"game":"tally"}}}`, id)
		di.OK(Accept(id))
		ed.Refused("not_allowed", Accept(id))

		for i, player := range []*Tab{ada, bo, cy, di} {
			player.Sees("me", `{"challenges":{},"rooms":{%q:{"game":"tally"}}}`, room)
			player.OK(Watch(room))
			player.OK(Act(room, "count"))
			player.Has(room, `{"you":%q,"state":{"count":%d}}`, engine.SeatAt(i), i+1)
		}
		cy.OK(Leave(room))
		ada.Sees(room, `{"status":"over","winner":null,"seats":{"c":{"left":true}}}`)
	}, WithGame(&Tally{Seats: 4}))
}

func TestTheQueueFillsFourSeats(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		var players []*Tab
		for range 5 {
			player := s.Player("Ada")
			player.OK(QueueFor("tally"))
			players = append(players, player)
		}
		room := players[3].Keys("me", "rooms")[0]
		for _, player := range players[:4] {
			player.Sees("me", `{"queue":null,"rooms":{%q:{"game":"tally"}}}`, room)
			assert.Len(t, player.Keys("me", "rooms."+room+".players"), 3)
		}
		players[4].Has("me", `{"queue":"tally","rooms":{}}`)
	}, WithGame(&Tally{Seats: 4}))
}
