package gametest

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/throwdown-games/throwdown/engine"
)

// checkSecrets looks for each secret in all that is sent to others.
func (t *trial) checkSecrets() error {
	if t.Secrets == nil {
		return nil
	}
	views := slices.DeleteFunc(slices.Clone(t.now), func(p part) bool { return !p.isView })
	secrets := map[engine.Seat][]any{}
	for _, view := range views {
		secrets[view.seat], _ = decode(mustEncode(t.Secrets(t.state, view.seat))).([]any)
		t.seen.secrets += len(secrets[view.seat])
	}
	sent := slices.Clone(views)
	for _, event := range t.live.Events() {
		name := "an event for everybody"
		if event.To != engine.Spectator {
			name = "an event for seat " + string(event.To)
		}
		sent = append(sent, part{name: name, json: mustEncode(event.Value), seat: event.To})
	}
	for _, message := range sent {
		value := decode(message.json)
		for _, owner := range views {
			at := slices.IndexFunc(secrets[owner.seat], func(secret any) bool { return holds(value, secret) })
			if at >= 0 && (owner.seat != message.seat || owner.seat == engine.Spectator) {
				return fmt.Errorf("%s gives away %s, %s: %s", message.name, mustEncode(secrets[owner.seat][at]), whose(owner.seat), message.json)
			}
		}
	}
	return nil
}

func whose(seat engine.Seat) string {
	if seat == engine.Spectator {
		return "which nobody may know"
	}
	return "a secret of seat " + string(seat)
}

// holds reports whether one decoded JSON value is anywhere in another.
func holds(value, secret any) bool {
	switch v := value.(type) {
	case string:
		text, isText := secret.(string)
		return isText && text != "" && strings.Contains(v, text)
	case []any:
		if slices.ContainsFunc(v, func(item any) bool { return holds(item, secret) }) {
			return true
		}
	case map[string]any:
		for key, item := range v {
			if holds(key, secret) || holds(item, secret) {
				return true
			}
		}
	}
	return reflect.DeepEqual(value, secret)
}
