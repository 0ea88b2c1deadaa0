package hubtest

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"hash/crc32"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
)

var patches = flag.String("patches", "both", "how players take their patches: json, cbor, or both in turn")

// takeTurn picks a new browser's subprotocol. The test's name decides which comes first, so that tests of one player cover both.
func (s *Server) takeTurn(b *Browser) *Browser {
	require.Contains(s.t, []string{"json", "cbor", "both"}, *patches, "the flag -patches")
	turn := s.browsers.Add(1) + crc32.ChecksumIEEE([]byte(s.t.Name()))
	if *patches == "json" || *patches == "both" && turn%2 == 0 {
		return b.Plain()
	}
	return b.Compact()
}

// Plain has the browser's later tabs take their patches as JSON, whatever the flag says.
func (b *Browser) Plain() *Browser {
	b.Subprotocols = nil
	return b
}

// Compact has the browser's later tabs take compact patches, whatever the flag says.
func (b *Browser) Compact() *Browser {
	b.Subprotocols = []string{wire.CompactSubprotocol} // with the plain one too, it would pass for the Go SDK
	return b
}

// asText returns a frame as the plain subprotocol has it, or else in hex with an error.
func (tab *Tab) asText(kind websocket.MessageType, frame []byte) ([]byte, error) {
	if kind == websocket.MessageText {
		_, err := tab.decoder.Text(frame)
		return frame, err
	}
	patch, err := tab.decoder.Binary(frame)
	if tab.ws.Subprotocol() != wire.CompactSubprotocol {
		err = errors.New("it was not asked for")
	}
	if err != nil {
		return fmt.Appendf(nil, "%x", frame), err
	}
	return json.Marshal(patch)
}
