package web

import (
	"cmp"
	"io/fs"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
)

// renamed has the types whose names differ in throwdown.d.ts.
var renamed = map[string]string{"Game": "HostedGame", "Room[interface {}]": "Room", "Request": "RequestFields"}

func TestTheDeclaredViewsAndRequestsAreTheWires(t *testing.T) {
	source, err := fs.ReadFile(Files(), "throwdown.d.ts")
	require.NoError(t, err)
	onWire := interfaces{}
	for _, root := range []any{wire.Me{}, wire.Lobby{}, wire.Room[any]{}, wire.Tournament{}, wire.Request{}} {
		onWire.add(reflect.TypeOf(root))
	}
	onWire["Room"]["state"] = "State"
	onWire["RequestFields"]["args?"] = "object"
	delete(onWire["RequestFields"], "id?") // the module adds these two
	delete(onWire["RequestFields"], "op")
	onWire["Tournament"]["standings"] = onWire["Tournament"]["standings?"] // every client is sent it
	delete(onWire["Tournament"], "standings?")

	declared := declaredIn(string(source))
	for name, fields := range onWire {
		assert.Equal(t, fields, declared[name], "interface %s in throwdown.d.ts", name)
	}
}

// interfaces has each TypeScript interface's fields and their types. An optional field's name ends in "?".
type interfaces map[string]map[string]string

// declaredIn takes a choice of strings for a string.
func declaredIn(source string) interfaces {
	all, choice := interfaces{}, regexp.MustCompile(`^(Reason|".*")$`)
	for _, block := range regexp.MustCompile(`(?ms)^export interface (\w+)(.*?)^}`).FindAllStringSubmatch(source, -1) {
		all[block[1]] = map[string]string{}
		for _, field := range regexp.MustCompile(`(?m)^  (\w+\??): (.*);$`).FindAllStringSubmatch(block[2], -1) {
			all[block[1]][field[1]] = choice.ReplaceAllString(field[2], "string")
		}
	}
	return all
}

// add returns the TypeScript for a type, and adds the interfaces that it needs.
func (all interfaces) add(t reflect.Type) string {
	switch kind := t.Kind(); {
	case kind == reflect.String, t == reflect.TypeFor[time.Time]():
		return "string"
	case kind == reflect.Bool:
		return "boolean"
	case kind == reflect.Int, kind == reflect.Int64:
		return "number"
	case kind == reflect.Pointer:
		return all.add(t.Elem())
	case kind == reflect.Slice:
		return all.add(t.Elem()) + "[]"
	case kind == reflect.Map:
		return "Record<string, " + all.add(t.Elem()) + ">"
	case kind != reflect.Struct:
		return "unknown"
	}
	name := cmp.Or(renamed[t.Name()], t.Name())
	all[name] = map[string]string{}
	for field := range t.Fields() {
		key, omitted, _ := strings.Cut(field.Tag.Get("json"), ",")
		if omitted != "" {
			key += "?"
		}
		all[name][key] = all.add(field.Type)
	}
	return name
}
