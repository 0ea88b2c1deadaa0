package gametest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
)

// picture is all that can be seen of a session at one moment.
type picture []part

type part struct {
	name   string
	json   []byte
	isView bool
	seat   engine.Seat // whose view it is
}

func photograph(s *engine.Session, seats int) (picture, error) {
	saved, err := s.Save()
	if err != nil {
		return nil, fmt.Errorf("the state cannot be saved: %w", err)
	}
	p := picture{
		{name: "the saved game", json: saved},
		{name: "the result", json: mustEncode([]any{s.Result(), s.Ranks(), s.Reason()})},
		{name: "the deadline", json: mustEncode(s.Deadline())},
	}
	for i := range seats + 1 {
		seat, name := engine.Spectator, "the spectators' view"
		if i < seats {
			seat = engine.SeatAt(i)
			name = "the view of seat " + string(seat)
			score, _ := s.Score(seat)
			p = append(p, part{name: "[awaited, playing, score] of seat " + string(seat), json: mustEncode([]any{s.Awaits(seat), s.Playing(seat), score})})
		}
		view, err := encodeView(s.View(seat))
		if err != nil {
			return nil, fmt.Errorf("%s %w", name, err)
		}
		p = append(p, part{name, view, true, seat})
	}
	if again, _ := s.Save(); !bytes.Equal(saved, again) {
		return nil, errors.New("looking at the game changed it")
	}
	return p, nil
}

func (p picture) mustEqual(other picture, problem string) error {
	for i, part := range p {
		if !bytes.Equal(part.json, other[i].json) {
			return fmt.Errorf("%s: %s is\n\t%s\nand not\n\t%s", problem, part.name, other[i].json, part.json)
		}
	}
	return nil
}

func (p picture) views() map[engine.Seat]part {
	views := map[engine.Seat]part{}
	for _, part := range p {
		if part.isView {
			views[part.seat] = part
		}
	}
	return views
}

// patchesTo sends each view the way that the server does.
func (p picture) patchesTo(next picture) (patches [][]byte, err error) {
	wanted := next.views()
	for _, part := range p {
		if !part.isView {
			continue
		}
		view, want := part.json, wanted[part.seat].json
		if patch := wire.AppendDiff(nil, view, want); len(patch) > 0 {
			patches = append(patches, patch)
			view, err = wire.Apply(view, patch)
		}
		if err != nil || (!bytes.Equal(view, want) && !reflect.DeepEqual(decode(view), decode(want))) {
			return nil, errors.Join(fmt.Errorf("%s is patched into %s, and not %s", part.name, view, want), err)
		}
	}
	return patches, nil
}

func (p picture) mustShareOneView() error {
	shared := p.views()[engine.Spectator].json
	for _, part := range p {
		if part.isView && !bytes.Equal(part.json, shared) {
			return fmt.Errorf("the game claims a SharedView, but %s is\n\t%s\nand the spectators' is\n\t%s", part.name, part.json, shared)
		}
	}
	return nil
}

func encodeView(view any) ([]byte, error) {
	encoded, err := json.Marshal(view)
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot be encoded: %w", err)
	case encoded[0] != '{':
		return nil, fmt.Errorf("is not a JSON object: %s", encoded)
	case bytes.Contains(encoded, []byte("null")) && hasNull(encoded):
		return nil, fmt.Errorf("holds a null (tag nil maps, slices and pointers omitempty): %s", encoded)
	}
	return encoded, nil
}

func hasNull(encoded []byte) bool {
	for tokens := json.NewDecoder(bytes.NewReader(encoded)); ; {
		if token, err := tokens.Token(); token == nil {
			return err == nil
		}
	}
}

func decode(encoded []byte) (value any) {
	_ = json.Unmarshal(encoded, &value) // nil equals no view
	return value
}

func mustEncode(value any) []byte {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return encoded
}
