package compact_test

import (
	"encoding/hex"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/compact"
	"github.com/throwdown-games/throwdown/client/wire"
)

func text(t *testing.T, d *compact.Decoder, frame string) {
	_, err := d.Text([]byte(frame))
	require.NoError(t, err)
}

func binary(t *testing.T, d *compact.Decoder, digits string) (wire.Message, error) {
	frame, err := hex.DecodeString(digits)
	require.NoError(t, err)
	return d.Binary(frame)
}

func TestAChannelCountsTextPatchesAndStartsAfreshWithEachState(t *testing.T) {
	d := &compact.Decoder{}
	text(t, d, `{"type":"state","topic":"one","seq":5,"channel":1,"data":{}}`)
	_, err := binary(t, d, "01820061780201")
	require.NoError(t, err)
	text(t, d, `{"type":"patch","topic":"one","seq":7,"data":{"x":1e40}}`)
	text(t, d, `{"type":"ok","topic":"one","re":1}`)
	patch, err := binary(t, d, "010202")
	require.NoError(t, err)
	assert.Equal(t, wire.Message{Type: wire.TypePatch, Topic: "one", Seq: 8, Data: []byte(`{"x":2}`)}, patch)

	text(t, d, `{"type":"state","topic":"two","seq":1,"channel":1,"data":{}}`)
	patch, err = binary(t, d, "01820061790203")
	require.NoError(t, err)
	assert.Equal(t, wire.Message{Type: wire.TypePatch, Topic: "two", Seq: 2, Data: []byte(`{"y":3}`)}, patch)
}

func TestADamagedFrameIsAnError(t *testing.T) {
	for why, frame := range map[string]string{
		"empty": "", "an unknown channel": "02", "no re": "20", "an unknown path": "010501", "no value": "0100",
		"half a pair": "018100", "an array with no end": "01009f01", "text that is cut": "01006378",
		"a key that is no text": "0100a10101", "events that are no list": "010101", "a path that overflows": "013b7fffffffffffffff01",
	} {
		d := &compact.Decoder{}
		text(t, d, `{"type":"state","topic":"t","seq":1,"channel":1,"data":{}}`)
		_, err := binary(t, d, frame)
		assert.Error(t, err, why)
	}
}
