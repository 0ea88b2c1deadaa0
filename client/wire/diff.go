package wire

import "bytes"

// AppendDiff appends to dst the JSON Merge Patch that turns from into to, or
// nothing if they are equal. Both must be JSON objects as [encoding/json.Marshal]
// writes them, with no space between tokens, and to must hold no null.
func AppendDiff(dst, from, to []byte) []byte {
	start := len(dst)
	dst = append(dst, '{')
	from, to = from[1:len(from)-1], to[1:len(to)-1]
	// Keys nearly always come in the same order, which needs no index.
	for len(from) > 0 && len(to) > 0 {
		key, old, restFrom := cutMember(from)
		if !bytes.HasPrefix(to, key) {
			break
		}
		_, value, restTo := cutMember(to)
		dst = appendChange(dst, key, old, value)
		from, to = restFrom, restTo
	}
	if len(from) > 0 || len(to) > 0 {
		dst = appendUnordered(dst, from, to)
	}
	if len(dst) == start+1 {
		return dst[:start]
	}
	dst[len(dst)-1] = '}' // in place of the last comma
	return dst
}

func appendUnordered(dst, from, to []byte) []byte {
	unmatched := map[string][]byte{}
	for rest := from; len(rest) > 0; {
		var key, old []byte
		key, old, rest = cutMember(rest)
		unmatched[string(key)] = old
	}
	for len(to) > 0 {
		var key, value []byte
		key, value, to = cutMember(to)
		dst = appendChange(dst, key, unmatched[string(key)], value)
		delete(unmatched, string(key))
	}
	for len(from) > 0 {
		var key []byte
		key, _, from = cutMember(from)
		if _, removed := unmatched[string(key)]; removed {
			dst = append(append(dst, key...), "null,"...)
		}
	}
	return dst
}

// appendChange appends `key:patch,` unless the value is unchanged. An absent old value is nil.
func appendChange(dst, key, old, value []byte) []byte {
	if bytes.Equal(old, value) {
		return dst
	}
	start := len(dst)
	dst = append(dst, key...)
	if old == nil || old[0] != '{' || value[0] != '{' {
		return append(append(dst, value...), ',')
	}
	dst = AppendDiff(dst, old, value)
	if len(dst) == start+len(key) {
		return dst[:start]
	}
	return append(dst, ',')
}

// cutMember splits the first member off an object's inside. The key keeps its quotes and colon.
func cutMember(members []byte) (key, value, rest []byte) {
	valueStart := closingQuote(members, 0) + 2
	depth := 0
	for i := valueStart; i < len(members); i++ {
		switch members[i] {
		case '"':
			i = closingQuote(members, i)
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case ',':
			if depth == 0 {
				return members[:valueStart], members[valueStart:i], members[i+1:]
			}
		}
	}
	return members[:valueStart], members[valueStart:], nil
}

func closingQuote(text []byte, opening int) int {
	i := opening + 1
	for ; text[i] != '"'; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return i
}
