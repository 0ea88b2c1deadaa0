package session

import (
	"encoding/json"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
)

const usualAct = `{"id":12,"op":"act","topic":"K3XF7AB2CDQ4MZ6P","move":"left","args":{"n":3}}`

func FuzzDecodeActAgreesWithEncodingJSON(f *testing.F) {
	var primed decoder
	require.True(f, primed.decodeAct([]byte(usualAct), new(wire.Request)))
	for i := range len(usualAct) {
		for _, inserted := range []string{"", `"`, ",", "}", "{", `\`, "0", "-", " ", "\n"} {
			f.Add([]byte(usualAct[:i] + inserted + usualAct[i+1:]))
		}
	}
	f.Fuzz(func(t *testing.T, frame []byte) {
		d := primed
		for range 2 { // the second time, it remembers the frame
			var quick, slow wire.Request
			if utf8.Valid(frame) && d.decodeAct(frame, &quick) {
				require.NoError(t, json.Unmarshal(frame, &slow))
				require.GreaterOrEqual(t, slow.ID, int64(0))
			}
			require.Equal(t, slow, quick)
		}
	})
}

func TestAMoveSharesNoMemoryWithItsFrameOrTheNextMove(t *testing.T) {
	var d decoder
	var first, next wire.Request
	frame := []byte(usualAct)
	require.NoError(t, d.decode(frame, true, &first))
	copy(frame, `{"id":13,"op":"act","topic":"AAAAAAAAAAAAAAAA","move":"down","args":{"n":4}}`)
	require.NoError(t, d.decode(frame, true, &next))
	require.Equal(t, wire.Request{ID: 12, Op: "act", Topic: "K3XF7AB2CDQ4MZ6P", Move: "left", Args: []byte(`{"n":3}`)}, first)
	require.Equal(t, wire.Request{ID: 13, Op: "act", Topic: "AAAAAAAAAAAAAAAA", Move: "down", Args: []byte(`{"n":4}`)}, next)
}

func BenchmarkDecodeAMove(b *testing.B) {
	for name, frame := range map[string][]byte{"as programs write it": []byte(usualAct), "through encoding/json": []byte(" " + usualAct)} {
		b.Run(name, func(b *testing.B) {
			var d decoder
			var request wire.Request
			for b.ReportAllocs(); b.Loop(); {
				require.NoError(b, d.decode(frame, true, &request))
			}
		})
	}
}
