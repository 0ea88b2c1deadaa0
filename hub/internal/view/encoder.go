// Package view turns a game's views into JSON, and spares the work for what has not changed.
package view

import (
	"encoding/json"
	"errors"
	"reflect"

	"github.com/throwdown-games/throwdown/client/wire"
)

// Encoder follows one audience's views. It gives what json.Marshal would, but encodes and
// diffs a struct's field only if it has changed: a Tetris move touches the piece, not the 20 rows.
type Encoder struct {
	last   reflect.Value
	fields []field  // none for a view that is encoded whole
	parts  [][]byte // a JSON object for each field, or for the whole
}

// Update takes the next view, and appends to patch the merge patch from the last one, if they differ.
func (e *Encoder) Update(view any, patch []byte) ([]byte, error) {
	value, last := reflect.ValueOf(view), e.last
	if !value.IsValid() {
		return nil, errNoObject
	}
	e.last = value
	if !last.IsValid() || last.Type() != value.Type() {
		before := e.AppendJSON(nil)
		e.fields = fieldsOf(value.Type())
		e.parts = make([][]byte, max(1, len(e.fields)))
		_, err := e.updateParts(value, reflect.Value{}, nil)
		return wire.AppendDiff(patch, before, e.AppendJSON(nil)), err
	}
	return e.updateParts(value, last, patch)
}

func (e *Encoder) updateParts(value, last reflect.Value, patch []byte) ([]byte, error) {
	start := len(patch)
	for i, old := range e.parts {
		subject := value
		if e.fields != nil {
			f := &e.fields[i]
			if f.plain && last.IsValid() && value.Field(f.index).Equal(last.Field(f.index)) {
				continue
			}
			subject = reflect.New(f.alone).Elem()
			subject.Field(0).Set(value.Field(f.index))
		}
		part, err := json.Marshal(subject.Interface())
		if err != nil {
			return nil, err
		}
		if part[0] != '{' {
			return nil, errNoObject
		}
		if e.parts[i] = part; old != nil {
			end := len(patch)
			if patch = wire.AppendDiff(patch, old, part); end > start && len(patch) > end {
				patch = append(append(patch[:end-1], ','), patch[end+1:]...) // {a}{b} becomes {a,b}
			}
		}
	}
	return patch, nil
}

var errNoObject = errors.New("a view must encode as a JSON object")

// Size is at least the length of the last view's JSON.
func (e *Encoder) Size() int {
	size := 2
	for _, part := range e.parts {
		size += len(part)
	}
	return size
}

// AppendJSON appends the last view.
func (e *Encoder) AppendJSON(dst []byte) []byte {
	separator := byte('{')
	for _, part := range e.parts {
		if len(part) > len("{}") {
			dst, separator = append(append(dst, separator), part[1:len(part)-1]...), ','
		}
	}
	if separator == '{' {
		dst = append(dst, '{')
	}
	return append(dst, '}')
}
