// Package view turns a game's views into JSON, and spares the work for what has not changed.
package view

import (
	"errors"
	"reflect"
)

// Encoder follows one audience's views. It gives what json.Marshal would, but looks into structs, maps and
// pointers, and encodes and diffs only the parts that have changed: a Battle move touches one piece, not 160 rows.
// While a view that is a pointer keeps its keys, it allocates only what the view's own MarshalJSON methods do.
// A Tetris move takes 0.2 µs, against 4 µs to marshal and diff, which would add a fifth to that game's CPU.
type Encoder struct{ root node }

var errNoObject = errors.New("a view must encode as a JSON object")

// Update takes the next view, and appends to patch the merge patch from the last one, if they differ.
// After an error the encoder is of no more use.
func (e *Encoder) Update(view any, patch []byte) ([]byte, error) {
	if view == nil {
		return nil, errNoObject
	}
	if e.root.shape == nil {
		e.root = node{shape: unknown, text: []byte("{}")}
	}
	w := walk{patch: patch}
	w.update(&e.root, reflect.ValueOf(view), 0)
	switch {
	case w.err != nil:
		return nil, w.err
	case !e.root.isObject():
		return nil, errNoObject
	}
	return w.patch, nil
}

// AppendJSON appends the last view.
func (e *Encoder) AppendJSON(dst []byte) []byte {
	if e.root.shape == nil {
		return append(dst, "{}"...)
	}
	return e.root.appendJSON(dst)
}

// walk is one update under way.
type walk struct {
	patch []byte
	err   error
}
