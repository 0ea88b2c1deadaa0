package view_test

import (
	"encoding/json"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine/tetris"
	"github.com/throwdown-games/throwdown/hub/internal/view"
)

type tagged struct {
	Turn   int                `json:"turn,omitempty"`
	Shared map[string]int     `json:"shared"`
	Cell   struct{ X, Y int } `json:"cell,omitzero"`
	Secret int                `json:"-"`
	hidden int
}

type embedding struct {
	tagged
	Extra int
}

type custom struct{ N int }

func (c custom) MarshalJSON() ([]byte, error) { return json.Marshal(map[string]int{"own": c.N}) }

func TestAnEncoderAgreesWithMarshalAndDiff(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	shared := map[string]int{} // changed in place, as a careless game would
	var encoder view.Encoder
	last, shape := []byte("{}"), 0
	for range 3000 {
		shared["n"] = rng.IntN(2)
		v := tagged{Turn: rng.IntN(2), Shared: shared, Secret: rng.Int(), hidden: rng.Int()}
		v.Cell.X = rng.IntN(2)
		if rng.IntN(10) == 0 {
			shape = rng.IntN(6)
		}
		next := []any{v, &v, embedding{v, rng.IntN(2)}, custom{rng.IntN(2)}, shared, struct{}{}}[shape]
		want, err := json.Marshal(next)
		require.NoError(t, err)

		patch, err := encoder.Update(next, []byte("kept"))
		require.NoError(t, err)
		require.Equal(t, string(want), string(encoder.AppendJSON(nil)))
		require.Equal(t, "kept", string(patch[:4]))
		if wantPatch := wire.AppendDiff(nil, last, want); len(wantPatch) == 0 {
			require.Empty(t, patch[4:])
		} else {
			require.JSONEq(t, string(wantPatch), string(patch[4:]))
		}
		last = want
	}
}

func TestAViewThatIsNoObjectIsAnError(t *testing.T) {
	for _, v := range []any{nil, 7, []int{1}, map[string]int(nil), struct{ F func() }{}} {
		_, err := new(view.Encoder).Update(v, nil)
		assert.Error(t, err, "%#v", v)
	}
}

func BenchmarkATetrisMovesViewAndPatch(b *testing.B) {
	v := *tetris.New(0).Info().Ready.(*tetris.View)
	v.Piece = tetris.Piece{Kind: tetris.T, N: 1}
	var patch, whole []byte
	b.Run("encoder", func(b *testing.B) {
		var encoder view.Encoder
		for b.ReportAllocs(); b.Loop(); v.Piece.X ^= 1 {
			patch, _ = encoder.Update(&v, patch[:0])
		}
	})
	b.Run("marshal and diff", func(b *testing.B) {
		for b.ReportAllocs(); b.Loop(); v.Piece.X ^= 1 {
			next, _ := json.Marshal(v)
			if whole == nil {
				whole = next
			}
			patch, whole = wire.AppendDiff(patch[:0], whole, next), next
		}
	})
}
