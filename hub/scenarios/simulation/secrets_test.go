package simulation_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/rpsls"
	"github.com/throwdown-games/throwdown/hub/internal/hubtest"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/room/roomstore"
)

var (
	anyShape  = regexp.MustCompile(`"(rock|paper|scissors|lizard|spock)"`)
	anyCard   = regexp.MustCompile(`card-\w-\w+`)
	lastRound = regexp.MustCompile(`"last":\{[^}]*\}`)
)

// checkSecrets searches every frame that each player has ever been sent.
func (sim *simulation) checkSecrets() {
	nonces, holders := sim.readSecretsFromTheStore(), map[string]string{}
	for _, player := range sim.players {
		said := sim.saidBy(player.id)
		var heard strings.Builder
		for _, tab := range player.allTabs {
			for _, frame := range tab.Frames() {
				heard.WriteString(frame.Raw)
				sim.checkOnlyOwnPicks(frame, said)
			}
		}
		for _, card := range anyCard.FindAllString(heard.String(), -1) {
			holders[card] = cmp.Or(holders[card], player.id)
			require.Equal(sim.T, holders[card], player.id, "two players were sent %s", card)
		}
		secrets := slices.AppendSeq(slices.Clone(nonces), maps.Keys(sim.seeds))
		for id, maker := range sim.invites {
			if maker != player.id && !said[id] {
				secrets = append(secrets, id)
			}
		}
		for _, secret := range secrets {
			if _, rest, sent := strings.Cut(heard.String(), secret); sent {
				require.FailNow(sim.T, "a secret was sent", "%s%.200s", secret, rest)
			}
		}
	}
}

// saidBy returns each room and move in it that a player has named, and the id of each invite that they were given.
func (sim *simulation) saidBy(player string) map[string]bool {
	said := map[string]bool{}
	for _, c := range sim.calls {
		if c.tab.ID == player {
			said[c.text("topic")+c.text("move")+c.text("challenge")] = true
		}
	}
	return said
}

func (sim *simulation) checkOnlyOwnPicks(frame hubtest.Message, said map[string]bool) {
	if frame.Topic == "me" || frame.Topic == "lobby" {
		return
	}
	for _, shape := range anyShape.FindAllSubmatch(lastRound.ReplaceAll(frame.Data, nil), -1) {
		require.True(sim.T, said[frame.Topic+string(shape[1])], "another's pick was sent: %s", frame.Raw)
	}
}

// readSecretsFromTheStore notes the games' seeds, and returns the nonces of the rounds being played.
func (sim *simulation) readSecretsFromTheStore() (nonces []string) {
	ctx := sim.T.Context()
	require.NoError(sim.T, sim.Disk.Keys(ctx, "room.", func(key string) error {
		id, _ := roomstore.ID(key)
		room, _, err := roomstore.Get(ctx, &sim.Disk, id)
		require.NoError(sim.T, err)
		if room.Snapshot == nil {
			return nil
		}
		seed, err := room.Seed.MarshalText()
		require.NoError(sim.T, err)
		sim.seeds[string(seed)] = true
		if rules := map[string]engine.Game{"rpsls": rpsls.New(), "rps": rpsls.Classic()}[room.Game]; rules != nil && room.Solo() {
			nonces = append(nonces, sim.nonceIn(room, rules))
		}
		return nil
	}))
	return nonces
}

// nonceIn plays the picks that were appended to a room, to reach the round that it is in.
func (sim *simulation) nonceIn(room *core.Document, rules engine.Game) string {
	session, err := engine.Restore(rules, room.Snapshot)
	require.NoError(sim.T, err)
	appended, err := room.Journal.AppendInputs(nil, len(room.Journal.Packed)-room.Unapplied)
	require.NoError(sim.T, err)
	for _, in := range appended {
		_, err = session.Step(in.Input)
		require.NoError(sim.T, err)
	}
	var game struct{ State struct{ Nonce string } }
	saved, err := session.Save()
	require.NoError(sim.T, errors.Join(err, json.Unmarshal(saved, &game)))
	require.NotEmpty(sim.T, game.State.Nonce)
	return game.State.Nonce
}
