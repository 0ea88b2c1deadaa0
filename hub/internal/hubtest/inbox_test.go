package hubtest

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestInboxNoticesEveryBrokenInvariant(t *testing.T) {
	const me = `{"type":"state","topic":"me","seq":1,"data":{"name":"Ada","rooms":{}}}`
	const rename = `{"type":"patch","topic":"me","seq":2,"data":{"name":"Bo"}}`
	for complaint, frames := range map[string][]string{
		"first message":   {`{"type":"ok","re":1}`},
		"seq 3 follows 1": {me, `{"type":"patch","topic":"me","seq":3,"data":{"name":"Bo"}}`},
		"holds <nil>":     {me, `{"type":"state","topic":"me","seq":1,"data":{"a":{"b":null}}}`},
		"holds false":     {me, `{"type":"patch","topic":"me","seq":2,"data":{"bot":false}}`},
		"did not change":  {me, `{"type":"patch","topic":"me","seq":2,"data":{"name":"Bo","rooms":{}}}`},
		"not watched":     {me, `{"type":"state","topic":"lobby","seq":1,"data":{}}`},
		"a patch before":  {me, `{"type":"gone","topic":"me"}`, rename},
		"topic ended":     {me, `{"type":"ok","re":1}`, rename},
		"second answer":   {me, `{"type":"ok","re":1}`, `{"type":"ok","re":1}`},
		"an ok before":    {me, `{"type":"ok","re":2}`},
		"needs a code":    {me, `{"type":"error","code":"bad_move"}`},
	} {
		in := inbox{views: map[string]view{}, answers: map[int]Message{}, pending: map[int]Request{
			1: {"op": "unwatch", "topic": "me"},
			2: {"op": "watch", "topic": "room"},
		}}
		last := len(frames) - 1
		for _, frame := range frames[:last] {
			require.NoError(t, in.receive([]byte(frame), nil))
		}
		assert.ErrorContains(t, in.receive([]byte(frames[last]), nil), complaint)
	}
}

func TestPatternsNameOnlyWhatMatters(t *testing.T) {
	got := decode([]byte(`{"a":1,"b":{"c":"x"},"d":{}}`))
	for pattern, want := range map[string]bool{
		`{"a":1}`: true, `{"b":{"c":"x"},"e":null}`: true, `{"d":{}}`: true,
		`{"a":2}`: false, `{"a":null}`: false, `{"b":{}}`: false, `{"e":{}}`: false, `{"e":{"f":null}}`: false,
	} {
		assert.Equal(t, want, matches(decode([]byte(pattern)), got), pattern)
	}
}
