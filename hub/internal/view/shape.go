package view

import (
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// form is how the values of a type are followed.
type form int8

const (
	opaque  form = iota // encoded each time
	integer             // written without encoding/json
	byField
	byKey
)

// shape is what is known of a type.
type shape struct {
	of          reflect.Type
	form        form
	fields      []field
	plainValues bool // of a map
}

type field struct {
	index               int
	key                 string // with its quotes and colon
	size                uintptr
	plain               bool
	omitEmpty, omitZero bool
}

var (
	shapes sync.Map // reflect.Type to *shape
	// unknown stands in for any type, where a value is not to be looked into.
	unknown = &shape{}
)

func shapeOf(t reflect.Type) *shape {
	if known, found := shapes.Load(t); found {
		return known.(*shape)
	}
	s := &shape{of: t}
	switch {
	case marshals(reflect.PointerTo(t)):
	case reflect.Zero(t).CanInt():
		s.form = integer
	case t.Kind() == reflect.Map && t.Key().Kind() == reflect.String && !marshalsByAddress(t.Elem()):
		s.form, s.plainValues = byKey, isPlain(t.Elem())
	case t.Kind() == reflect.Struct:
		if fields, simple := fieldsOf(t); simple {
			s.form, s.fields = byField, fields
		}
	}
	known, _ := shapes.LoadOrStore(t, s)
	return known.(*shape)
}

// fieldsOf reports false for a struct that uses the finer points of encoding/json.
func fieldsOf(t reflect.Type) (fields []field, simple bool) {
	for f := range t.Fields() {
		if f.Anonymous {
			return nil, false
		}
		key := keyOf(f)
		if key == "" {
			continue
		}
		options := strings.Split(f.Tag.Get("json"), ",")[1:]
		next := field{f.Index[0], key, f.Type.Size(), isPlain(f.Type), slices.Contains(options, "omitempty"), slices.Contains(options, "omitzero")}
		zeroer := reflect.TypeFor[interface{ IsZero() bool }]()
		if slices.Contains(options, "string") || slices.ContainsFunc(fields, func(other field) bool { return other.key == key }) ||
			(next.omitZero && (f.Type.Implements(zeroer) || reflect.PointerTo(f.Type).Implements(zeroer))) ||
			(f.Type.Kind() == reflect.Interface && marshals(f.Type)) {
			return nil, false
		}
		fields = append(fields, next)
	}
	return fields, true
}

// keyOf asks encoding/json what it calls a field. That is "" if it never writes it.
func keyOf(f reflect.StructField) string {
	if !f.IsExported() {
		return ""
	}
	alone := reflect.New(reflect.StructOf([]reflect.StructField{{Name: f.Name, Type: reflect.TypeFor[int](), Tag: f.Tag}}))
	alone.Elem().Field(0).SetInt(1)
	encoded, _ := json.Marshal(alone.Interface()) // one number
	return string(encoded[1:max(1, strings.LastIndexByte(string(encoded), ':')+1)])
}

func (f *field) omits(v reflect.Value) bool {
	if f.omitEmpty {
		switch v.Kind() {
		case reflect.Array, reflect.Map, reflect.Slice, reflect.String:
			if v.Len() == 0 {
				return true
			}
		case reflect.Struct, reflect.Func, reflect.Chan, reflect.Complex64, reflect.Complex128, reflect.UnsafePointer:
		default:
			return v.IsZero()
		}
	}
	return f.omitZero && v.IsZero()
}

var marshalers = []reflect.Type{reflect.TypeFor[json.Marshaler](), reflect.TypeFor[encoding.TextMarshaler]()}

func marshals(t reflect.Type) bool { return slices.ContainsFunc(marshalers, t.Implements) }

// marshalsByAddress reports whether a value's JSON may depend on its having an address, which one in a map has not.
func marshalsByAddress(t reflect.Type) bool {
	return anyPart(t, func(t reflect.Type) bool {
		return slices.ContainsFunc(marshalers, func(m reflect.Type) bool { return reflect.PointerTo(t).Implements(m) && !t.Implements(m) })
	})
}

// isPlain reports whether a value that equals an earlier copy of it has the same JSON. It then shares no memory with the game.
func isPlain(t reflect.Type) bool {
	return !marshalsByAddress(t) && !anyPart(t, func(t reflect.Type) bool {
		kind := t.Kind()
		return kind != reflect.Array && kind != reflect.Struct && kind != reflect.String && (kind < reflect.Bool || kind > reflect.Uint64)
	})
}

// anyPart reports whether something is true of a type, or of one that it holds in its own memory.
func anyPart(t reflect.Type, is func(reflect.Type) bool) bool {
	if t.Kind() == reflect.Struct {
		for f := range t.Fields() {
			if anyPart(f.Type, is) {
				return true
			}
		}
	}
	return is(t) || (t.Kind() == reflect.Array && anyPart(t.Elem(), is))
}
