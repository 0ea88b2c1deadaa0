package drive

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestBothSubprotocolsGiveTheSameViewWithoutAllocating(t *testing.T) {
	const state = `{"type":"state","topic":"T","seq":1,"channel":2,"data":{"status":"playing","seats":{"a":{"name":"\"}"}},` +
		`"state":{"rows":{"19":".........."},"piece":{"kind":"Z","x":0,"y":0,"n":1}}}}`
	for name, patches := range map[string][]string{
		"JSON": {
			`{"type":"patch","topic":"T","seq":2,"data":{"state":{"piece":{"x":3}}}}`,
			`{"type":"patch","topic":"T","seq":3,"data":{"state":{"rows":{"19":"ZZ........"}}}}`,
			`{"type":"patch","topic":"T","seq":4,"re":7,"data":{"state":{"piece":{"x":2}}}}`,
		},
		"CBOR": {"\x02\x86\x00\x65state\x02\x65piece\x03\x61x\x04\x03", "\x02\x82\x02\x64rows\x6219\x05\x6aZZ........", "\x21\x07\x04\x02"},
	} {
		t.Run(name, func(t *testing.T) {
			c := &conn{room: room{View: View{Boards: make([]Board, 1)}}}
			for _, message := range []string{state, patches[0], patches[1]} {
				_, refusal := c.read([]byte(message))
				assert.Empty(t, refusal)
			}
			var re int
			move := []byte(patches[2])
			assert.Zero(t, testing.AllocsPerRun(10, func() { re, _ = c.read(move) }))
			assert.Equal(t, 7, re)
			assert.Equal(t, View{Playing: true, Boards: []Board{{Rows: [20]uint16{19: 0b11}, Piece: Piece{Kind: 'Z', X: 2, N: 1}}}}, c.View)
		})
	}
}
