package view

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

// fields are the members of a struct.
type fields struct {
	nodes []node
	last  reflect.Value // a struct that holds a copy of each plain field
}

func (w *walk) updateFields(n *node, v reflect.Value, depth int) {
	known := n.fields != nil
	if !known {
		n.fields = &fields{make([]node, len(n.shape.fields)), reflect.New(v.Type()).Elem()}
	}
	for i := range n.shape.fields {
		f := &n.shape.fields[i]
		value := v.Field(f.index)
		if f.plain {
			last := n.fields.last.Field(f.index)
			if known && same(value, last, f.size) {
				continue
			}
			last.Set(value)
		}
		if f.omits(value) {
			value = reflect.Value{}
		}
		w.updateMember(&n.fields.nodes[i], f.key, value, depth)
	}
}

// entries are the members of a map.
type entries struct {
	sorted      []*entry
	name, value reflect.Value // where each is read to, since looking one up would allocate
}

type entry struct {
	node
	name, key string
	value     reflect.Value // a copy
	state     entryState
}

type entryState int8

const (
	gone entryState = iota // which each is until it is found in the map
	unchanged
	mayDiffer
)

func (w *walk) updateEntries(n *node, v reflect.Value, depth int) {
	if n.entries == nil {
		n.entries = &entries{name: reflect.New(v.Type().Key()).Elem(), value: reflect.New(v.Type().Elem()).Elem()}
	}
	n.entries.read(v, n.shape.plainValues)
	for _, e := range n.entries.sorted {
		switch e.state {
		case gone:
			w.updateMember(&e.node, e.key, reflect.Value{}, depth)
		case mayDiffer:
			w.updateMember(&e.node, e.key, e.value, depth)
		case unchanged:
		}
		e.state = gone
	}
	n.entries.sorted = slices.DeleteFunc(n.entries.sorted, func(e *entry) bool { return e.shape == nil })
}

// read gives each key of a map an entry that holds its value.
func (es *entries) read(m reflect.Value, plain bool) {
	known := len(es.sorted)
	for iter := m.MapRange(); iter.Next(); {
		es.name.SetIterKey(iter)
		es.value.SetIterValue(iter)
		name := es.name.String()
		at, found := slices.BinarySearchFunc(es.sorted[:known], name, func(e *entry, name string) int { return strings.Compare(e.name, name) })
		if !found {
			key, _ := json.Marshal(name) // a string
			at = len(es.sorted)
			es.sorted = append(es.sorted, &entry{name: name, key: string(key) + ":", value: reflect.New(es.value.Type()).Elem()})
		}
		if e := es.sorted[at]; found && plain && same(es.value, e.value, es.value.Type().Size()) {
			e.state = unchanged
		} else {
			e.state, e.value, es.value = mayDiffer, es.value, e.value
		}
	}
	if len(es.sorted) > known {
		slices.SortFunc(es.sorted, func(a, b *entry) int { return strings.Compare(a.name, b.name) })
	}
}

// same may miss that two plain values are equal, but never takes different ones for the same.
func same(a, b reflect.Value, size uintptr) bool {
	if !a.CanAddr() {
		return a.Equal(b)
	}
	memory := func(v reflect.Value) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(v.UnsafeAddr())), size) } //nolint:gosec // read only
	return bytes.Equal(memory(a), memory(b))
}
