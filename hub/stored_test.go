package hub_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/hub"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// stored returns what the store has under a key, or "".
func (s *server) stored(key string) string {
	value, _, err := s.disk.Get(s.t.Context(), key)
	if !errors.Is(err, store.ErrNotFound) {
		require.NoError(s.t, err)
	}
	return string(value)
}

// spoil replaces some text in a stored item, and returns the item.
func (s *server) spoil(key, text, with string) string {
	value, rev, err := s.disk.Get(s.t.Context(), key)
	require.NoError(s.t, err)
	require.Contains(s.t, string(value), text)
	spoiled := strings.Replace(string(value), text, with, 1)
	_, err = s.disk.Put(s.t.Context(), key, []byte(spoiled), rev)
	require.NoError(s.t, err)
	return spoiled
}

func retention(d time.Duration) func(*hub.Config) { return func(c *hub.Config) { c.Retention = d } }

func TestARoomOrRecordThatCannotBeOpenedIsUnavailableAndKept(t *testing.T) {
	for cause, edit := range map[string][2]string{
		"unknown game":  {`"game":"rpsls"`, `"game":"chess"`},
		"unknown rules": {`"rules_version":`, `"rules_version":9`},
		"newer format":  {`{"version":`, `{"version":9`},
		"damage":        {`"data":{`, `"data":{{`},
	} {
		t.Run(cause, func(t *testing.T) {
			scenario(t, func(t *testing.T, s *server) {
				ada, bo, room := s.match()
				winRounds(3, room, ada, bo)
				id, solo, other := bo.Text(room, "record"), ada.OK(open("rpsls")).Topic, ada.OK(open("rps")).Topic
				ada.OK(start(room))
				bo.OK(start(room))
				s.restart()
				kept := map[string]string{}
				for _, key := range []string{"room." + room, "room." + solo, "record." + id} {
					kept[key] = s.spoil(key, edit[0], edit[1])
				}

				ada = ada.NewTab()
				ada.Refused("unavailable", watch(room))
				ada.Refused("unavailable", open("rpsls"))
				assert.Equal(t, http.StatusServiceUnavailable, ada.Browser.Get("/api/records/"+id).Status)
				assert.Equal(t, http.StatusServiceUnavailable, ada.Browser.Get("/api/records/"+id+"/frames").Status)
				ada.OK(watch(other))
				ada.OK(pick(other, 1, "rock"))
				assert.Equal(t, http.StatusOK, s.readiness())

				ada.OK(leave(room))
				ada.OK(leave(solo))
				ada.Has("me", `{"rooms":{%q:null,%q:null}}`, room, solo)
				assert.NotEqual(t, solo, ada.OK(open("rpsls")).Topic)
				pass(2 * time.Minute)
				s.restart()
				for key, item := range kept {
					assert.Equal(t, item, s.stored(key))
				}
			})
		})
	}
}

func TestADamagedPlayerOrChallengeSpoilsNoOther(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada, bo, room := s.match()
		offer := bo.OK(invite()).Challenge
		s.restart()
		player, invitation := s.spoil("player."+ada.ID, "{", "?"), s.spoil("challenge."+offer, "{", "?")

		ada, bo = ada.NewTab(), bo.NewTab()
		ada.Refused("unavailable", name("Eve"))
		s.Player("Cy").Refused("unavailable", accept(offer))
		ada.OK(watch(room))
		bo.OK(watch(room))
		bo.OK(name("Bob"))
		winRounds(3, room, bo, ada)
		bo.Sees("me", `{"rooms":{%q:{"over":true}}}`, room)
		assert.Equal(t, player, s.stored("player."+ada.ID))
		assert.Equal(t, invitation, s.stored("challenge."+offer))
	})
}

func TestWhatNobodyUsesExpires(t *testing.T) {
	oneMachineScenario(t, takesLong, func(t *testing.T, s *server) {
		ada, bo, room := s.match()
		winRounds(3, room, ada, bo)
		keys := []string{
			"player." + ada.ID, "player." + bo.ID, "room." + room, "record." + bo.Text(room, "record"),
			"room." + playTetris(ada), "room." + agree(bo, ada), "challenge." + ada.OK(invite()).Challenge,
		}
		ada.Close()
		bo.Close()
		pass(23 * time.Hour)
		for _, key := range keys {
			assert.NotEmpty(t, s.stored(key), key)
		}
		pass(4 * time.Hour)
		for _, key := range keys {
			assert.Empty(t, s.stored(key), key)
		}

		s.restart()
		back := ada.NewTab()
		assert.Equal(t, ada.ID, back.ID, "the cookie key never expires")
		back.Has("me", `{"rooms":{}}`)
		playTetris(back)
	}, retention(24*time.Hour))
}

func TestAPlayerWhoStaysOrReturnsKeepsEverything(t *testing.T) {
	oneMachineScenario(t, takesLong, func(_ *testing.T, s *server) {
		ada, bo := s.Player("Ada"), s.Player("Bo")
		rooms := map[*tab]string{ada: ada.OK(open("rps")).Topic, bo: bo.OK(open("rps")).Topic}
		for player, room := range rooms {
			player.OK(pick(room, 1, "rock"))
			player.OK(unwatch(room))
		}
		running, offer := agree(ada, bo), ada.OK(invite()).Challenge
		bo.Close()
		for range 4 {
			pass(9 * time.Minute)
			bo.NewTab().Close()
		}

		s.restart()
		for player, room := range rooms {
			back := player.NewTab()
			back.Has("me", `{"name":%q}`, player.Text("me", "name"))
			back.OK(watch(running))
			back.OK(watch(room))
			back.Has(room, `{"state":{"round":2}}`)
		}
		s.Player("Cy").OK(accept(offer))
	}, retention(10*time.Minute))
}
