package session

import (
	"encoding/json"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
)

// FuzzDecode holds that a frame is either a bad_request with a short message,
// or a request that has what its op needs and reads the same when written again.
func FuzzDecode(f *testing.F) {
	for _, frame := range []string{
		`{"id":1,"op":"act","topic":"k3Xf9aB2cD","move":"rock","args":{"round":1}}`,
		`{"op":"challenge","to":"p2","game":"rpsls","options":{"first_to":3}}`,
		`{"id":null,"op":"name","name":"\u674e\ud800"}`, ` {"OP":"ping","id":2,"id":3} `,
		`{"id":1e3,"op":"peek","challenge":7}`, `{"op":"act","topic":"t","move":"m","args":[]}`, `{"op":"find"}`, `[]`, `{`, "\xff",
	} {
		f.Add([]byte(frame))
	}
	f.Fuzz(func(t *testing.T, frame []byte) {
		var request, again wire.Request
		err := new(decoder).decode(frame, true, &request)
		require.GreaterOrEqual(t, request.ID, int64(0))
		if err != nil {
			var refusal *wire.Error
			require.ErrorAs(t, err, &refusal)
			require.Equal(t, wire.ErrBadRequest, refusal.Code)
			require.True(t, utf8.ValidString(refusal.Message))
			require.Less(t, len(refusal.Message), 512, "a refusal does not echo the frame")
			return
		}
		require.True(t, json.Valid(frame) && utf8.Valid(frame))
		require.Contains(t, needs, request.Op)
		switch request.Op {
		case "name", "find":
			require.NotNil(t, request.Name)
		case "act":
			require.NotEmpty(t, request.Topic)
			require.LessOrEqual(t, len(request.Args), maxArgs)
			if request.Args != nil {
				require.NoError(t, json.Unmarshal(request.Args, new(map[string]json.RawMessage)))
			}
		}
		request.Args = nil // encoding would respell them
		if len(request.Options) == 0 {
			request.Options = nil
		}
		written, err := json.Marshal(request)
		require.NoError(t, err)
		require.NoError(t, new(decoder).decode(written, true, &again))
		require.Equal(t, request, again)
	})
}
