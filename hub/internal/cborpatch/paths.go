// Package cborpatch writes the binary frames of the compact subprotocol, which docs/protocol.md describes.
// A patch is encoded once for its audience, and each connection puts a head of its own before that.
package cborpatch

import "github.com/throwdown-games/throwdown/hub/internal/ids"

const (
	dataPath, eventsPath = 0, 1
	// FixedPaths is how many paths a client knows after a state.
	FixedPaths = 2

	maxPaths = 256
	maxKey   = 20
)

// Paths numbers the places that one audience's patches have changed. It only grows. The zero value is ready for use.
type Paths struct {
	// ListsIDs gives paths to ids too. Where ids come and go, they would fill the list, and every newcomer is sent all of it.
	ListsIDs bool

	nodes []node
	keys  []byte
}

// node is a path in a tree. No link can lead to path 0, so that means none.
type node struct {
	parent, firstChild, nextSibling uint8
	keySize                         uint8
	keyAt                           uint16
}

// Len returns how many paths there are.
func (p *Paths) Len() int { return max(len(p.nodes), FixedPaths) }

func (p *Paths) key(n *node) []byte { return p.keys[n.keyAt:][:n.keySize] }

// child returns the path of a key below parent, and adds it if it is new and there is room.
func (p *Paths) child(parent uint8, key []byte) (path uint8, listed bool) {
	if p.nodes == nil {
		p.nodes = make([]node, FixedPaths, 8)
	}
	for path = p.nodes[parent].firstChild; path != 0; path = p.nodes[path].nextSibling {
		if n := &p.nodes[path]; int(n.keySize) == len(key) && p.keys[n.keyAt] == key[0] && string(p.key(n)) == string(key) {
			return path, true
		}
	}
	if len(p.nodes) == maxPaths {
		return 0, false
	}
	//nolint:gosec // bounded by maxPaths and maxKey
	path, added := uint8(len(p.nodes)), node{parent: parent, nextSibling: p.nodes[parent].firstChild, keySize: uint8(len(key)), keyAt: uint16(len(p.keys))}
	p.nodes, p.keys = append(p.nodes, added), append(p.keys, key...)
	p.nodes[parent].firstChild = path
	return path, true
}

// deserves leaves out numbered values such as a board's rows, which are many and each change seldom.
func (p *Paths) deserves(key []byte, holdsObject bool) bool {
	if looksLikeID := len(key) == ids.Length && key[0] <= 'Z'; looksLikeID {
		return p.ListsIDs
	}
	return len(key) > 0 && len(key) <= maxKey && (holdsObject || !isDigit(key[0]))
}

// AppendHead begins a frame that answers request re, unless that is 0, for a client that knows so many of the paths.
func (p *Paths) AppendHead(dst []byte, channel uint8, re int64, known int) []byte {
	if re == 0 {
		dst = appendInt(dst, int64(channel))
	} else {
		dst = appendInt(appendInt(dst, -int64(channel)), re)
	}
	if known >= len(p.nodes) {
		return dst
	}
	start := len(dst)
	dst = append(dst, majorArray)
	for _, n := range p.nodes[known:] {
		dst = appendText(appendPath(dst, n.parent), p.key(&n))
	}
	return closeContainer(dst, start, 2*(len(p.nodes)-known))
}

// appendPath uses the negative integers too, so that 48 paths take one byte.
func appendPath(dst []byte, path uint8) []byte {
	switch {
	case path < inHead:
		return append(dst, path)
	case path < 2*inHead:
		return append(dst, majorNegative|(path-inHead))
	default:
		return append(dst, follows8, path)
	}
}
