package faults_test

import (
	"archive/zip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub"
	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

// These scenarios know nothing of how things are stored. testdata/README.md says what the files hold.

func TestAStoreWrittenByE274030OpensWhole(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) { upgrade(t, "e274030/store.zip", "e274030/store.json") })
}

func TestABackupTakenFromE274030OpensWhole(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) { upgrade(t, "e274030/backup.zip", "e274030/store.json") })
}

func TestAClusterWrittenByE274030OpensWhole(t *testing.T) {
	t.Parallel()
	OnNodes(t, func(t *testing.T) { upgrade(t, "e274030/nats.zip", "e274030/nats.json") })
}

// seen is what the clients knew as a server stopped.
type seen struct {
	Time    time.Time
	IDs     map[string]string
	Players map[string]struct {
		Cookie string
		Views  map[string]json.RawMessage
	}
	Records map[string]json.RawMessage
}

// upgraded is a server on old data, with its players back.
type upgraded struct {
	*Server
	seen
	tabs map[string]*Tab
}

func upgrade(t *testing.T, archive, views string) {
	u, dir := &upgraded{}, t.TempDir()
	text, err := os.ReadFile(filepath.Join("testdata", views))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &u.seen))
	files, err := zip.OpenReader(filepath.Join("testdata", archive))
	require.NoError(t, err)
	defer files.Close()
	require.NoError(t, os.CopyFS(dir, files))
	Pass(time.Until(u.Time) + 10*time.Second)
	u.Server = NewServer(t, func(c *hub.Config) { c.DataDir = dir })

	u.comeBack()
	u.checkHistories()
	u.playOnTogether()
	u.playOnAlone()
	u.noteViews()
	u.Restart()
	u.comeBack()
	Pass(90 * time.Second) // the first sweep
	u.checkRecords()
	u.checkHistories()
}

// comeBack connects every player with their old cookie, and checks that they see all that they saw.
func (u *upgraded) comeBack() {
	u.tabs = map[string]*Tab{}
	for name, player := range u.Players {
		browser := u.Browser()
		cookie, value, _ := strings.Cut(player.Cookie, "=")
		browser.SetCookie(cookie, value)
		u.tabs[name] = browser.Tab()
		for topic := range player.Views {
			u.tabs[name].OK(Watch(topic))
		}
	}
	for name, player := range u.Players {
		for topic, view := range player.Views {
			u.checkView(u.tabs[name], topic, view)
		}
	}
	u.checkRecords()
}

// checkView allows a view new fields, as the protocol does, but no other game, seat, room or challenge.
func (u *upgraded) checkView(tab *Tab, topic string, view json.RawMessage) {
	tab.Sees(topic, "%s", view)
	var was struct {
		State                    any
		Seats, Rooms, Challenges Object
	}
	require.NoError(u.T, json.Unmarshal(view, &was))
	assert.Equal(u.T, was.State, tab.Get(topic, "state"))
	for field, entries := range map[string]Object{"seats": was.Seats, "rooms": was.Rooms, "challenges": was.Challenges} {
		if entries != nil {
			assert.Equal(u.T, slices.Sorted(maps.Keys(entries)), tab.Keys(topic, field))
		}
	}
}

func (u *upgraded) checkRecords() {
	require.NotEmpty(u.T, u.Records)
	for id, text := range u.Records {
		var was *engine.Record
		require.NoError(u.T, json.Unmarshal(text, &was))
		record := u.Record(id)
		want, err := json.Marshal(was)
		require.NoError(u.T, err)
		got, err := json.Marshal(record)
		require.NoError(u.T, err)
		assert.JSONEq(u.T, string(want), string(got))
		game := slices.IndexFunc(u.Config.Games, func(g engine.Game) bool { return g.Info().Name == record.Game })
		assert.NoError(u.T, record.Verify(u.Config.Games[game]))
	}
}

// checkHistories checks that each record is listed once for each of its players, with the score that it ends on.
func (u *upgraded) checkHistories() {
	Pass(time.Second) // old records are added in the background
	for _, tab := range u.tabs {
		games := u.History(tab).Games
		for id := range u.Records {
			record := u.Record(id)
			var last struct{ Scores map[engine.Seat]int }
			require.NoError(u.T, json.Unmarshal(record.Result.State, &last))
			listed := slices.DeleteFunc(slices.Clone(games), func(g wire.PastGame) bool { return g.Result.Record != id })
			for seat, player := range record.Players {
				if player.ID == tab.ID {
					require.Len(u.T, listed, 1)
					assert.Equal(u.T, last.Scores[seat], listed[0].Result.Scores[tab.ID])
					assert.Equal(u.T, record.Result.Winner == seat, listed[0].Result.Winner == tab.ID)
				}
			}
		}
		assert.True(u.T, slices.IsSortedFunc(games, func(a, b wire.PastGame) int { return b.Result.Ended.Compare(a.Result.Ended) }))
	}
	bo := u.History(u.tabs["bo"]).Games
	assert.True(u.T, slices.ContainsFunc(bo, func(g wire.PastGame) bool { return g.Result.Reason == wire.Forfeit }), "the match that Bo left")
}

// noteRecord adds the record of a room's finished game to those that must verify and last.
func (u *upgraded) noteRecord(player *Tab, room string) {
	var record json.RawMessage
	id := player.Text(room, "record")
	u.GetJSON("/api/records/"+id, &record)
	u.Records[id] = record
}

func (u *upgraded) noteViews() {
	Pass(u.LobbyTime())
	for name, player := range u.Players {
		for _, topic := range u.tabs[name].Topics() {
			player.Views[topic] = json.RawMessage(u.tabs[name].View(topic))
		}
	}
}

func (u *upgraded) playOnAlone() {
	ada, bo := u.tabs["ada"], u.tabs["bo"]

	solo := ada.OK(Open("rpsls")).Topic
	require.Equal(u.T, u.IDs["solo"], solo)
	commit := ada.Text(solo, "state.commit")
	ada.OK(Pick(solo, 6, "rock"))
	revealed := ada.Text(solo, "state.last.b") + ":" + ada.Text(solo, "state.last.nonce")
	assert.Equal(u.T, commit, fmt.Sprintf("%x", sha256.Sum256([]byte(revealed))), "the computer keeps its old word")

	paused := ada.OK(Open("tetris")).Topic
	require.Equal(u.T, u.IDs["paused tetris"], paused)
	DropUntilOver(ada, paused)
	u.noteRecord(ada, paused) // it verifies only if the old inputs and the old seed lead to the new end

	finished := PlayTetris(bo)
	require.Equal(u.T, u.IDs["finished tetris"], finished)
	bo.Has(finished, `{"status":"playing","state":{"piece":{"n":1}}}`)
	bo.OK(Unwatch(finished))
	delete(u.Players["bo"].Views, finished)
}

func (u *upgraded) playOnTogether() {
	ada, bo, cy, di := u.tabs["ada"], u.tabs["bo"], u.tabs["cy"], u.tabs["di"]

	running := u.IDs["running"]
	ada.Refused("stale_round", Pick(running, 2, "rock"))
	bo.OK(Pick(running, 2, "scissors"))
	ada.Sees(running, `{"status":"over","winner":"a","state":{"scores":{"a":2,"b":0},"last":{"a":"spock","b":"scissors"}}}`)
	u.noteRecord(ada, running)

	offered := u.IDs["offered"]
	cy.OK(Start(offered))
	ada.Sees(offered, `{"status":"playing","state":{"round":1,"first_to":2}}`)
	WinRounds(2, offered, ada, cy)
	u.noteRecord(cy, offered)

	cy.Refused("not_allowed", Start(u.IDs["left"]))

	challenged := cy.OK(Accept(u.IDs["challenge"])).Topic
	cy.OK(Watch(challenged))
	di.OK(Watch(challenged))
	di.Sees(challenged, `{"game":"rps","you":"a","seats":{"b":{"name":"Çy 🎲"}},"state":{"first_to":5}}`)

	invited := di.OK(Accept(u.IDs["invite"])).Topic
	bo.OK(Watch(invited))
	di.OK(Watch(invited))
	WinRounds(1, invited, di, bo)
}
