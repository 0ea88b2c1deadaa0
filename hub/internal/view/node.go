package view

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strconv"
	"sync"

	"github.com/throwdown-games/throwdown/client/wire"
)

// maxDepth leaves what lies deeper to encoding/json, which notices a cycle.
const maxDepth = 16

// node is one value of the last view: its text, or else its members.
type node struct {
	shape   *shape // nil if there was no value
	text    []byte
	fields  *fields
	entries *entries
}

func (n *node) isObject() bool { return n.text == nil || n.text[0] == '{' }

func (n *node) appendJSON(dst []byte) []byte {
	start := len(dst)
	switch {
	case n.fields != nil:
		for i := range n.fields.nodes {
			dst = n.fields.nodes[i].appendMember(dst, n.shape.fields[i].key)
		}
	case n.entries != nil:
		for _, e := range n.entries.sorted {
			dst = e.appendMember(dst, e.key)
		}
	default:
		return append(dst, n.text...)
	}
	if len(dst) == start {
		return append(dst, "{}"...)
	}
	return enclose(dst, start)
}

func (n *node) appendMember(dst []byte, key string) []byte {
	if n.shape == nil {
		return dst
	}
	return n.appendJSON(append(append(dst, ','), key...))
}

// enclose makes an object of the members from start on, if there are any. Each has a comma before it.
func enclose(dst []byte, start int) []byte {
	if len(dst) == start {
		return dst
	}
	dst[start] = '{'
	return append(dst, '}')
}

// update makes n stand for v, and appends the patch between them, if they differ.
func (w *walk) update(n *node, v reflect.Value, depth int) {
	if v.Kind() == reflect.Interface && !v.IsNil() && v.Type().NumMethod() == 0 {
		v = v.Elem()
	}
	if v.Kind() == reflect.Pointer && !v.IsNil() {
		v = v.Elem()
	}
	s := n.shape
	switch {
	case depth == maxDepth || (v.Kind() == reflect.Map && v.IsNil()):
		s = unknown
	case s == nil || s.of != v.Type():
		s = shapeOf(v.Type())
	}
	switch {
	case w.err != nil:
	case s == n.shape:
		w.follow(n, v, depth)
	default:
		w.replace(n, s, v, depth)
	}
}

// replace is update for a value that is new, or of another type.
func (w *walk) replace(n *node, s *shape, v reflect.Value, depth int) {
	before, start := n.appendJSON(nil), len(w.patch)
	*n = node{shape: s}
	w.follow(n, v, depth)
	switch {
	case w.err != nil:
	case before == nil:
		w.patch = n.appendJSON(w.patch[:start])
	default:
		w.patch = appendChange(w.patch[:start], before, n.appendJSON(nil))
	}
}

// follow is update for a value that has the node's shape.
func (w *walk) follow(n *node, v reflect.Value, depth int) {
	start := len(w.patch)
	switch n.shape.form {
	case byField:
		w.updateFields(n, v, depth+1)
		w.patch = enclose(w.patch, start)
	case byKey:
		w.updateEntries(n, v, depth+1)
		w.patch = enclose(w.patch, start)
	case integer:
		w.updateInteger(n, v)
	case opaque:
		w.updateOpaque(n, v)
	}
}

// updateMember is update for a member of an object, which has gone if v is invalid.
func (w *walk) updateMember(n *node, key string, v reflect.Value, depth int) {
	if n.shape == nil && !v.IsValid() {
		return
	}
	start := len(w.patch)
	w.patch = append(append(w.patch, ','), key...)
	keyed := len(w.patch)
	if v.IsValid() {
		w.update(n, v, depth)
	} else {
		*n, w.patch = node{}, append(w.patch, "null"...)
	}
	if len(w.patch) == keyed {
		w.patch = w.patch[:start]
	}
}

func (w *walk) updateInteger(n *node, v reflect.Value) {
	text := strconv.AppendInt(make([]byte, 0, len("-9223372036854775808")), v.Int(), 10)
	if !bytes.Equal(n.text, text) {
		w.patch, n.text = append(w.patch, text...), append(n.text[:0], text...)
	}
}

type scratch struct {
	bytes.Buffer
	encoder *json.Encoder
}

var scratches = sync.Pool{New: func() any {
	s := &scratch{}
	s.encoder = json.NewEncoder(&s.Buffer)
	return s
}}

func (w *walk) updateOpaque(n *node, v reflect.Value) {
	if v.CanAddr() { // which decides whether a MarshalJSON with a pointer receiver applies
		v = v.Addr()
	}
	s := scratches.Get().(*scratch)
	s.Reset()
	w.err = s.encoder.Encode(v.Interface())
	if w.err == nil {
		text := s.Bytes()[:s.Len()-len("\n")]
		w.patch = appendChange(w.patch, n.text, text)
		n.text = append(n.text[:0], text...)
	}
	scratches.Put(s)
}

func appendChange(patch, from, to []byte) []byte {
	switch {
	case bytes.Equal(from, to):
		return patch
	case len(from) > 0 && from[0] == '{' && to[0] == '{':
		return wire.AppendDiff(patch, from, to)
	}
	return append(patch, to...)
}
