// Package view turns a game's views into JSON, and spares the work for what has not changed.
package view

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"sync"

	"github.com/throwdown-games/throwdown/client/wire"
)

// Encoder follows one audience's views. It gives what json.Marshal would, but encodes and
// diffs a struct's field only if it has changed: a Tetris move touches the piece, not the 20 rows.
// For a pointer to a struct of plain values, it allocates nothing.
type Encoder struct {
	kind  reflect.Type
	parts []part
}

// part is one field of the view or, without a field, the whole of it.
type part struct {
	*field
	last    reflect.Value // a struct of just that field
	encoded []byte        // a JSON object
}

var errNoObject = errors.New("a view must encode as a JSON object")

// Update takes the next view, and appends to patch the merge patch from the last one, if they differ.
func (e *Encoder) Update(view any, patch []byte) ([]byte, error) {
	if !reflect.Indirect(reflect.ValueOf(view)).IsValid() {
		return nil, errNoObject
	}
	if e.kind == reflect.TypeOf(view) {
		return e.updateParts(view, patch)
	}
	before := e.AppendJSON(nil)
	e.kind, e.parts = reflect.TypeOf(view), nil
	for _, f := range fieldsOf(e.kind) {
		e.parts = append(e.parts, part{field: f, last: reflect.New(f.alone).Elem()})
	}
	if e.parts == nil {
		e.parts = []part{{}}
	}
	_, err := e.updateParts(view, nil)
	return wire.AppendDiff(patch, before, e.AppendJSON(nil)), err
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

func (e *Encoder) updateParts(view any, patch []byte) ([]byte, error) {
	s, start := scratches.Get().(*scratch), len(patch)
	for i := range e.parts {
		p := &e.parts[i]
		subject, changed := p.take(view)
		if !changed {
			continue
		}
		s.Reset()
		if err := s.encoder.Encode(subject); err != nil {
			return nil, err
		}
		encoded := s.Bytes()[:s.Len()-len("\n")]
		if encoded[0] != '{' {
			return nil, errNoObject
		}
		if end := len(patch); p.encoded != nil {
			if patch = wire.AppendDiff(patch, p.encoded, encoded); end > start && len(patch) > end {
				patch = append(append(patch[:end-1], ','), patch[end+1:]...) // {a}{b} becomes {a,b}
			}
		}
		p.encoded = append(p.encoded[:0], encoded...)
	}
	scratches.Put(s)
	return patch, nil
}

// take returns what to encode for this part of a view, unless it is as it was.
func (p *part) take(view any) (subject any, changed bool) {
	if p.field == nil {
		return view, true
	}
	value, last := reflect.Indirect(reflect.ValueOf(view)).Field(p.index), p.last.Field(0)
	if p.plain && p.encoded != nil && same(value, last) {
		return nil, false
	}
	last.Set(value)
	if value.CanAddr() { // which decides whether a MarshalJSON with a pointer receiver applies
		return p.last.Addr().Interface(), true
	}
	return p.last.Interface(), true
}

// AppendJSON appends the last view.
func (e *Encoder) AppendJSON(dst []byte) []byte {
	separator := byte('{')
	for _, p := range e.parts {
		if len(p.encoded) > len("{}") {
			dst, separator = append(append(dst, separator), p.encoded[1:len(p.encoded)-1]...), ','
		}
	}
	if separator == '{' {
		dst = append(dst, '{')
	}
	return append(dst, '}')
}
