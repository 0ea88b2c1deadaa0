package hub_test

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/hub/internal/hubtest"
)

var (
	anyShape  = regexp.MustCompile(`"(rock|paper|scissors|lizard|spock)"`)
	lastRound = regexp.MustCompile(`"last":\{[^}]*\}`)
)

// checkSecrets searches every frame that each player has ever been sent.
func (sim *simulation) checkSecrets() {
	nonces := sim.readSecretsFromTheStore()
	for _, player := range sim.players {
		said := sim.saidBy(player.id)
		var heard strings.Builder
		for _, tab := range player.allTabs {
			for _, frame := range tab.Frames() {
				heard.WriteString(frame.Raw)
				sim.checkOnlyOwnPicks(frame, said)
			}
		}
		secrets := slices.AppendSeq(slices.Clone(nonces), maps.Keys(sim.seeds))
		for id, maker := range sim.invites {
			if maker != player.id && !said[id] {
				secrets = append(secrets, id)
			}
		}
		for _, secret := range secrets {
			if _, rest, sent := strings.Cut(heard.String(), secret); sent {
				require.FailNow(sim.t, "a secret was sent", "%s%.200s", secret, rest)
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
		require.True(sim.t, said[frame.Topic+string(shape[1])], "another's pick was sent: %s", frame.Raw)
	}
}

// readSecretsFromTheStore notes the games' seeds, and returns the nonces of the rounds being played.
func (sim *simulation) readSecretsFromTheStore() (nonces []string) {
	ctx := sim.t.Context()
	require.NoError(sim.t, sim.disk.Keys(ctx, "room.", func(key string) error {
		var room struct {
			Data struct {
				Game, Seed string
				Seats      []any
				Snapshot   *struct{ State struct{ Nonce string } }
			}
		}
		value, _, err := sim.disk.Get(ctx, key)
		require.NoError(sim.t, err)
		require.NoError(sim.t, json.Unmarshal(value, &room))
		if room.Data.Snapshot == nil {
			return nil
		}
		require.NotEmpty(sim.t, room.Data.Seed)
		sim.seeds[room.Data.Seed] = true
		if room.Data.Game != "tetris" && len(room.Data.Seats) == 1 {
			require.NotEmpty(sim.t, room.Data.Snapshot.State.Nonce)
			nonces = append(nonces, room.Data.Snapshot.State.Nonce)
		}
		return nil
	}))
	return nonces
}
