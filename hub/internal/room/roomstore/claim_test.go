package roomstore

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine/rpsls"
	"github.com/throwdown-games/throwdown/hub/internal/backend"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

type firstTenure struct{ backend.Lease }

func (firstTenure) Node() string   { return "here" }
func (firstTenure) Tenure() uint64 { return 1 }

// slowAnswers calls meanwhile between a write and its answer.
type slowAnswers struct {
	store.Store
	meanwhile func()
}

func (s slowAnswers) Put(ctx context.Context, key string, value []byte, rev store.Rev) (store.Rev, error) {
	defer s.meanwhile()
	return s.Store.Put(ctx, key, value, rev)
}

func TestOnlyTheFirstLoadSoonAfterAClaimTrustsIt(t *testing.T) {
	for name, test := range map[string]struct {
		overtaken, loaded bool
		wait              time.Duration
		tenure            uint64
		owner             string
	}{
		"the first":                     {tenure: 1, owner: "here"},
		"the second":                    {loaded: true, tenure: 1, owner: "elsewhere"},
		"after one that beat the claim": {overtaken: true, tenure: 1, owner: "elsewhere"},
		"after a lapse":                 {tenure: 2, owner: "elsewhere"},
		"a late one":                    {wait: claimKept + time.Second, tenure: 1, owner: "elsewhere"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, s, id, game := t.Context(), &store.Memory{}, ids.New(), rpsls.New()
				_, _, err := documents.Update(ctx, s, id, func(doc *core.Document) error {
					doc.Game, doc.RulesVersion = game.Info().Name, game.Info().Version
					return nil
				})
				require.NoError(t, err)
				var claims Claims
				loadIf := func(wanted bool) {
					if wanted {
						_, _, err := claims.Load(ctx, s, id, 1)
						require.NoError(t, err)
					}
				}
				slow := slowAnswers{s, func() { loadIf(test.overtaken) }}
				_, err = claims.Claim(ctx, slow, Games{game.Info().Name: game}, id, firstTenure{}, func(string) (bool, error) { return true, nil })
				require.NoError(t, err)
				loadIf(test.loaded)
				_, _, err = documents.Update(ctx, s, id, func(doc *core.Document) error {
					doc.Owner = "elsewhere"
					return nil
				})
				require.NoError(t, err)
				<-time.After(test.wait)

				doc, _, err := claims.Load(ctx, s, id, test.tenure)
				require.NoError(t, err)
				assert.Equal(t, test.owner, doc.Owner)
			})
		})
	}
}
