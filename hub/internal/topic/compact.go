package topic

import (
	"math/bits"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/cborpatch"
)

// channels has a bit for each channel of the compact subprotocol that a connection is using.
type channels uint64

// take returns the lowest that is free, or 0 if none is.
func (c *channels) take() uint8 {
	if ^*c == 0 {
		return 0
	}
	free := bits.TrailingZeros64(uint64(^*c))
	*c |= 1 << free
	return uint8(free + 1) //nolint:gosec // at most 64
}

func (c *channels) free(channel uint8) {
	if channel != 0 {
		*c &^= 1 << (channel - 1)
	}
}

func (s *Sub) compact() bool { return s.outbox.compact }

// SharePaths has a new audience number its paths together with another of the same owner, which saves a tenth of
// Battle's CPU in cache misses. Each learns the keys in the other's patches, so those may hold no secret.
func (a *Audience) SharePaths(other *Audience) {
	if other.paths == nil {
		other.paths = new(cborpatch.Paths)
	}
	a.paths = other.paths
}

// encode gives a patch its compact form, if it has one. That is valid until the buffer is used again.
func (a *Audience) encode(m *message, buffer *[]byte) {
	if a.paths == nil {
		// A player's own topic names the same room and opponent in rematch after rematch.
		a.paths = &cborpatch.Paths{ListsIDs: a.subs[0].topic == wire.TopicMe}
	}
	body, exact := a.paths.AppendBody((*buffer)[:0], m.data, m.events)
	*buffer = body
	if exact {
		m.paths, m.body = a.paths, body
	}
}

// restartChannel goes with each state, after which the client knows none of any audience's paths.
// A state that was held until its subscription had closed gets no channel, since nothing would free it.
func (s *Sub) restartChannel() {
	s.knownPaths = cborpatch.FixedPaths
	if s.compact() && s.channel == 0 && !s.closed {
		s.channel = s.outbox.channels.take()
	}
}

func (s *Sub) takesCompact(m *message) bool {
	return m.paths != nil && s.channel != 0 && s.knownPaths != 0
}

// appendCompact tells the client of the paths that are new to it, and then of the patch.
func (s *Sub) appendCompact(frame []byte, m *message) []byte {
	frame = m.paths.AppendHead(frame, s.channel, m.re, int(s.knownPaths))
	s.knownPaths = int32(m.paths.Len()) //nolint:gosec // a few hundred at most
	return append(frame, m.body...)
}
