package view_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"reflect"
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

// byAddress has its own JSON only where encoding/json can take its address.
type byAddress struct{ N int }

func (b *byAddress) MarshalJSON() ([]byte, error) { return json.Marshal([]int{b.N}) }

type odd int

func (o odd) IsZero() bool { return o%2 == 1 }

type word int

func (w word) MarshalText() ([]byte, error) { return bytes.Repeat([]byte("a"), int(w)), nil }

type nested struct {
	Name    string `json:"<name>,omitempty"`
	Dash    int8   `json:"-,"` //nolint:staticcheck // encoding/json calls this field "-"
	Flag    bool   `json:",omitempty"`
	Size    uint
	Speed   float64 `json:"speed,omitempty"`
	Word    word
	List    []int `json:"list,omitempty"`
	Zeroed  []int `json:"zeroed,omitzero"`
	Bytes   []byte
	Pair    [2]int `json:"pair,omitempty"`
	Custom  custom `json:"custom,omitzero"`
	Address byAddress
	Number  *int    `json:"number,omitempty"`
	Next    *nested `json:"next,omitempty"`
	Any     any     `json:"any,omitempty"`
	Large   struct {
		Rows [5]string
		N    int `json:"n,omitempty"`
	}
	Quoted struct {
		N    int `json:"n,string"`
		List []int
	}
	Odd struct {
		N    odd `json:"n,omitzero"`
		List []int
	}
	Clash struct {
		A int
		B []int `json:"A"`
	}
	Values    map[string]tagged             `json:"values,omitempty"`
	Pointers  map[string]*nested            `json:"pointers,omitzero"`
	Addresses map[string]byAddress          `json:"addresses"`
	Cells     map[string]struct{ X, Y int } `json:"cells,omitempty"`
	Numbered  map[int]bool                  `json:"numbered"`
}

// stir changes some of a value in place, as a game does.
func stir(v reflect.Value, rng *rand.Rand, depth int) {
	if !v.CanSet() || (v.Kind() != reflect.Struct && rng.IntN(3) > 0) {
		return
	}
	if kind := v.Kind(); kind != reflect.Struct && (depth > 4 || rng.IntN(6) == 0) {
		v.SetZero()
		return
	}
	switch v.Kind() {
	case reflect.Struct:
		for _, field := range v.Fields() {
			stir(field, rng, depth+1)
		}
	case reflect.Pointer:
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		stir(v.Elem(), rng, depth)
	case reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 1, 1), v).Slice(0, rng.IntN(v.Len()+2)))
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			stir(v.Index(i), rng, depth)
		}
	case reflect.Map:
		if v.IsNil() {
			v.Set(reflect.MakeMap(v.Type()))
		}
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		stir(key, rng, 0)
		if old := v.MapIndex(key); old.IsValid() {
			value.Set(old)
		}
		stir(value, rng, depth)
		v.SetMapIndex(key, []reflect.Value{value, value, {}}[rng.IntN(3)])
	case reflect.Interface:
		v.Set(reflect.ValueOf([]any{1, int8(1), "a", custom{1}, byAddress{1}, &byAddress{1}, map[string]any{"own": 1, "b": 2.5}}[rng.IntN(7)]))
	case reflect.String:
		v.SetString([]string{"a", "b", `"<é>`, "a,b}"}[rng.IntN(4)])
	case reflect.Bool:
		v.SetBool(true)
	default:
		v.Set(reflect.ValueOf(rng.IntN(12)).Convert(v.Type()))
	}
}

func TestAnEncoderAgreesWithMarshalAndDiff(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var encoder view.Encoder
	var deep nested
	flat := tagged{Shared: map[string]int{}}
	last, shape := []byte("{}"), 0
	for range 3000 {
		stir(reflect.ValueOf(&deep).Elem(), rng, 0)
		flat.Turn, flat.Shared["n"], flat.Cell.X, flat.Secret, flat.hidden = rng.IntN(2), rng.IntN(2), rng.IntN(2), rng.Int(), rng.Int()
		if rng.IntN(10) == 0 {
			shape = rng.IntN(10)
		}
		next := []any{flat, &flat, embedding{flat, rng.IntN(2)}, custom{rng.IntN(2)}, flat.Shared, struct{}{}, deep, deep, &deep, &deep}[shape]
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

func TestAViewThatHoldsItselfIsAnError(t *testing.T) {
	loop := &nested{}
	loop.Next, loop.Any = loop, loop
	_, err := new(view.Encoder).Update(loop, nil)
	assert.ErrorContains(t, err, "cycle")
}

func TestAViewThatIsNoObjectIsAnError(t *testing.T) {
	for _, v := range []any{nil, 7, []int{1}, map[string]int(nil), (*tagged)(nil), struct{ F func() }{}} {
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
