package cborpatch_test

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/fxamacker/cbor/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/throwdown-games/throwdown/client/compact"
	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/cborpatch"
)

// reader is a client that has just had a state of an audience.
type reader struct {
	paths   *cborpatch.Paths
	known   int
	decoder compact.Decoder
}

func join(t *testing.T, paths *cborpatch.Paths) *reader {
	r := &reader{paths: paths, known: cborpatch.FixedPaths}
	_, err := r.decoder.Text([]byte(`{"type":"state","topic":"t","seq":1,"channel":2,"data":{}}`))
	require.NoError(t, err)
	return r
}

// check passes a patch to the client, which must spell it just as it was, and returns its frame.
func (r *reader) check(t *testing.T, sent wire.Message) []byte {
	body, exact := r.paths.AppendBody(nil, sent.Data, sent.Events)
	require.True(t, exact, "%s", sent.Data)
	frame := append(r.paths.AppendHead(nil, 2, sent.Re, r.known), body...)
	r.known = r.paths.Len()

	for items, err := cbor.NewDecoder(strings.NewReader(string(frame))), error(nil); err == nil; {
		if err = items.Decode(new(any)); err != nil {
			require.ErrorIs(t, err, io.EOF, "%x is no CBOR sequence", frame)
		}
	}
	got, err := r.decoder.Binary(frame)
	require.NoError(t, err, "%s", sent.Data)
	require.Equal(t, string(sent.Data), string(got.Data))
	require.Equal(t, sent.Events, got.Events)
	require.Equal(t, sent.Re, got.Re)
	return frame
}

// The browser client's tests read the same file. Its first frames are the protocol's example.
func TestTheVectorsAreWhatTheServerSends(t *testing.T) {
	text, err := os.ReadFile("../../../client/compact/testdata/vectors.json")
	require.NoError(t, err)
	var vectors []struct {
		wire.Message
		Hex string
	}
	require.NoError(t, json.Unmarshal(text, &vectors))
	require.NotEmpty(t, vectors)
	r := join(t, &cborpatch.Paths{})
	for _, v := range vectors {
		assert.Equal(t, v.Hex, hex.EncodeToString(r.check(t, v.Message)), "%s", v.Data)
	}
}

func keys() *rapid.Generator[string] {
	return rapid.OneOf(rapid.StringOfN(rapid.RuneFrom([]rune("ab7李}")), 0, 2, -1), rapid.StringMatching(`[A-Z]{15,22}`))
}

func values(depth int) *rapid.Generator[any] {
	const most = 999_999_999_999_999
	kinds := []*rapid.Generator[any]{
		rapid.StringOfN(rapid.RuneFrom([]rune("a ,:]é🐍")), 0, 300, -1).AsAny(), rapid.Bool().AsAny(), rapid.Just[any](nil),
		rapid.Int64Range(-most, most).AsAny(), rapid.Float64Range(1e-6, 1e14).AsAny(), rapid.Float64Range(-1e14, -1e-6).AsAny(),
		rapid.SliceOfN(rapid.IntRange(-300, 300), 22, 26).AsAny(),
	}
	if depth > 0 {
		objects := rapid.MapOfN(keys(), values(depth-1), 0, 5).AsAny()
		kinds = append(kinds, objects, objects, objects, objects, rapid.SliceOfN(values(depth-1), 0, 3).AsAny())
	}
	return rapid.OneOf(kinds...)
}

func TestAnyPatchArrivesAsItWasWheneverItsReaderJoined(t *testing.T) {
	patches, events := rapid.MapOfN(keys(), values(3), 0, 5), rapid.SliceOfN(values(1), 0, 2)
	paths := &cborpatch.Paths{}
	first := join(t, paths)
	for seed := range 600 {
		text, err := json.Marshal(map[string]any{"re": seed % 3 * seed, "data": patches.Example(seed), "events": events.Example(seed)})
		require.NoError(t, err)
		var sent wire.Message
		require.NoError(t, json.Unmarshal(text, &sent))
		if len(sent.Events) == 0 {
			sent.Events = nil
		}
		first.check(t, sent)
		if seed%10 == 0 {
			join(t, paths).check(t, sent)
			join(t, &cborpatch.Paths{ListsIDs: true}).check(t, sent)
		}
	}
	assert.Equal(t, 256, paths.Len(), "the list filled up on the way")
}

func TestWhatAClientWouldSpellDifferentlyIsLeftToText(t *testing.T) {
	paths := &cborpatch.Paths{}
	r := join(t, paths)
	for i, value := range []string{
		`1000000000000000`, `-123456789012345678901234567890`, `-0`, `1.0`, `1.50`, `1e3`, `1.5E3`, `0.0000001`, `0.1234567890123456789`,
		`"\n"`, `"\ud83d"`, "\"\xff\"", `{"\"":1}`, `[1, 2]`, `{ }`, ` 1`,
	} {
		_, exact := paths.AppendBody(nil, fmt.Appendf(nil, `{"k%d":{"v":%s}}`, i, value), nil)
		assert.False(t, exact, value)
		_, exact = paths.AppendBody(nil, []byte(`{}`), []json.RawMessage{[]byte(value), []byte("1")})
		assert.False(t, exact, "the event %s", value)
		r.check(t, wire.Message{Data: fmt.Appendf(nil, `{"k%d":{"v":1}}`, i)})
	}
}

const snakes = `{"state":{"now":412,"snakes":{"a":{"head":301,"tail":296},"b":{"head":88,"bends":[120,124],"tail":156},` +
	`"c":{"head":640,"tail":512},"d":{"head":17,"tail":12}}}}`

func TestAPatchOfKnownPathsAllocatesNothing(t *testing.T) {
	var paths cborpatch.Paths
	patch, events, frame := []byte(snakes), []json.RawMessage{[]byte(`{"at":0.25}`)}, make([]byte, 0, 256)
	assert.Zero(t, testing.AllocsPerRun(10, func() { paths.AppendBody(paths.AppendHead(frame, 1, 7, cborpatch.FixedPaths), patch, events) }))
}

func BenchmarkAppendBody(b *testing.B) {
	for name, patch := range map[string][]byte{"tetris": []byte(`{"state":{"piece":{"x":3}}}`), "snakes": []byte(snakes)} {
		b.Run(name, func(b *testing.B) {
			var paths cborpatch.Paths
			var body []byte
			for b.Loop() {
				body, _ = paths.AppendBody(body[:0], patch, nil)
			}
			b.ReportMetric(float64(len(patch)), "B/json")
			b.ReportMetric(float64(len(body)), "B/body")
		})
	}
}
