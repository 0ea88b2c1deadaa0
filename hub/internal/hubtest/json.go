package hubtest

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
)

// decode returns nil for anything that is not JSON.
func decode(raw []byte) (tree any) {
	_ = json.Unmarshal(raw, &tree)
	return tree
}

// matches reports whether got has all that pattern names. See [Tab.Has].
func matches(pattern, got any) bool {
	want, isObject := pattern.(map[string]any)
	if !isObject || len(want) == 0 {
		return reflect.DeepEqual(pattern, got)
	}
	have, isObject := got.(map[string]any)
	for key, value := range want {
		if !matches(value, have[key]) {
			return false
		}
	}
	return isObject
}

func checkNoBlanks(tree any) error {
	if tree == nil || tree == false {
		return fmt.Errorf("a view holds %v", tree)
	}
	object, _ := tree.(map[string]any)
	for key, value := range object {
		if err := checkNoBlanks(value); err != nil {
			return fmt.Errorf("%w in %q", err, key)
		}
	}
	return nil
}

func checkOnlyChanges(patch, before any) error {
	changes, patchIsObject := patch.(map[string]any)
	old, beforeIsObject := before.(map[string]any)
	if reflect.DeepEqual(patch, before) || patchIsObject && beforeIsObject && len(changes) == 0 {
		return errors.New("a patch holds something that did not change")
	}
	for key, value := range changes {
		if err := checkOnlyChanges(value, old[key]); err != nil {
			return fmt.Errorf("%w in %q", err, key)
		}
	}
	return nil
}
