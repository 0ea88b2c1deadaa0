package wire_test

import (
	"encoding/json"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/throwdown-games/throwdown/client/wire"
)

func TestAPatchHoldsOnlyWhatChanged(t *testing.T) {
	for _, c := range []struct{ from, to, patch string }{
		{`{}`, `{}`, ``},
		{`{"a":1,"b":2}`, `{"b":2,"a":1}`, ``},
		{`{"o":{"a":1,"b":2}}`, `{"o":{"b":2,"a":1}}`, ``},
		{`{"a":1}`, `{"a":12}`, `{"a":12}`},
		{`{"p":{"x":0,"y":1},"q":"}"}`, `{"p":{"x":0,"y":2},"q":"}"}`, `{"p":{"y":2}}`},
		{`{"a":1,"b":2}`, `{"b":2,"c":{}}`, `{"c":{},"a":null}`},
		{`{"o":{"a":true}}`, `{"o":{}}`, `{"o":{"a":null}}`},
		{`{"l":[1,{"a":2}]}`, `{"l":[1,{"a":3}]}`, `{"l":[1,{"a":3}]}`},
		{`{"\"":"\\","z":0}`, `{"\"":"\\","z":{"n":0}}`, `{"z":{"n":0}}`},
	} {
		assert.Equal(t, c.patch, string(wire.AppendDiff(nil, []byte(c.from), []byte(c.to))), "%s to %s", c.from, c.to)
	}
}

func objects(depth int) *rapid.Generator[map[string]any] {
	text := rapid.StringOfN(rapid.RuneFrom([]rune(`a"\,}李`)), 0, 2, -1)
	values := []*rapid.Generator[any]{
		text.AsAny(), rapid.IntRange(0, 12).AsAny(), rapid.Bool().AsAny(), rapid.SliceOfN(text, 1, 2).AsAny(),
	}
	if depth > 0 {
		values = append(values, objects(depth-1).AsAny(), objects(depth-1).AsAny())
	}
	return rapid.MapOfN(text, rapid.OneOf(values...), 0, 4)
}

func TestAViewPlusItsPatchIsTheNextView(t *testing.T) {
	views := objects(2)
	for seed := range 1000 {
		from, err := json.Marshal(views.Example(2 * seed))
		require.NoError(t, err)
		to, err := json.Marshal(views.Example(2*seed + 1))
		require.NoError(t, err)

		patch := wire.AppendDiff(nil, from, to)
		if len(patch) == 0 {
			require.JSONEq(t, string(to), string(from), "seed %d", seed)
			continue
		}
		for _, apply := range []func(view, patch []byte) ([]byte, error){wire.Apply, jsonpatch.MergePatch} {
			got, err := apply(from, patch)
			require.NoError(t, err)
			require.JSONEq(t, string(to), string(got), "seed %d: %s patched with %s", seed, from, patch)
		}
	}
}

func TestApplyRefusesWhatIsNotAnObject(t *testing.T) {
	_, err := wire.Apply([]byte(`{}`), []byte(`[1]`))
	assert.Error(t, err)
}
