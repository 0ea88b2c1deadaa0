package wire

import "encoding/json"

// Apply returns view with a JSON Merge Patch (RFC 7386) applied. Both must be JSON objects.
func Apply(view, patch []byte) ([]byte, error) {
	var target, changes map[string]json.RawMessage
	if err := json.Unmarshal(view, &target); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(patch, &changes); err != nil {
		return nil, err
	}
	if target == nil {
		target = map[string]json.RawMessage{}
	}
	for key, change := range changes {
		switch change[0] {
		case 'n':
			delete(target, key)
		case '{':
			old := target[key]
			if len(old) == 0 || old[0] != '{' {
				old = []byte("{}")
			}
			merged, err := Apply(old, change)
			if err != nil {
				return nil, err
			}
			target[key] = merged
		default:
			target[key] = change
		}
	}
	return json.Marshal(target)
}
