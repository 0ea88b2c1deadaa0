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
	require.True(f, decodeAct([]byte(usualAct), new(wire.Request)))
	for i := range len(usualAct) {
		for _, inserted := range []string{"", `"`, ",", "}", "{", `\`, "0", "-", " ", "\n"} {
			f.Add([]byte(usualAct[:i] + inserted + usualAct[i+1:]))
		}
	}
	f.Fuzz(func(t *testing.T, frame []byte) {
		var quick, slow wire.Request
		if utf8.Valid(frame) && decodeAct(frame, &quick) {
			require.NoError(t, json.Unmarshal(frame, &slow))
			require.GreaterOrEqual(t, slow.ID, int64(0))
		}
		require.Equal(t, slow, quick)
	})
}

func BenchmarkDecodeAMove(b *testing.B) {
	for name, frame := range map[string][]byte{"as programs write it": []byte(usualAct), "through encoding/json": []byte(" " + usualAct)} {
		b.Run(name, func(b *testing.B) {
			var request wire.Request
			for b.ReportAllocs(); b.Loop(); {
				require.NoError(b, decode(frame, true, &request))
			}
		})
	}
}
