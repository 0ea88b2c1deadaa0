package view

import (
	"bytes"
	"cmp"
	"encoding"
	"encoding/json"
	"reflect"
	"strings"
	"sync"
	"unsafe"
)

// field is one field of a view that is a struct.
type field struct {
	index int
	// alone is a struct of just this field, so that encoding/json itself applies its tag.
	alone reflect.Type
	// plain says that it shares no memory with the game, so that an equal value means equal JSON.
	plain bool
}

var knownFields sync.Map // reflect.Type to []*field

// fieldsOf returns nil unless t is, or points to, a struct whose JSON is that of its fields, one after another.
func fieldsOf(t reflect.Type) []*field {
	if known, found := knownFields.Load(t); found {
		return known.([]*field)
	}
	fields := splitStruct(t)
	knownFields.Store(t, fields)
	return fields
}

func splitStruct(t reflect.Type) (fields []*field) {
	if t.Implements(reflect.TypeFor[json.Marshaler]()) || t.Implements(reflect.TypeFor[encoding.TextMarshaler]()) {
		return nil
	}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	named := map[string]bool{}
	for f := range t.Fields() {
		tagged, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		name := cmp.Or(tagged, f.Name)
		if f.Anonymous || named[name] {
			return nil
		}
		if named[name] = true; f.IsExported() {
			alone := reflect.StructOf([]reflect.StructField{{Name: f.Name, Type: f.Type, Tag: f.Tag}})
			fields = append(fields, &field{index: f.Index[0], alone: alone, plain: isPlain(f.Type)})
		}
	}
	return fields
}

func isPlain(t reflect.Type) bool {
	switch kind := t.Kind(); kind {
	case reflect.Array:
		return isPlain(t.Elem())
	case reflect.Struct:
		for f := range t.Fields() {
			if !isPlain(f.Type) {
				return false
			}
		}
		return true
	default:
		return kind == reflect.String || (kind >= reflect.Bool && kind <= reflect.Uint64)
	}
}

// same may miss that two plain values are equal, but never takes different ones for the same.
func same(a, b reflect.Value) bool {
	if !a.CanAddr() {
		return a.Equal(b)
	}
	memory := func(v reflect.Value) []byte { return unsafe.Slice((*byte)(v.Addr().UnsafePointer()), v.Type().Size()) } //nolint:gosec // read only
	return bytes.Equal(memory(a), memory(b))
}
