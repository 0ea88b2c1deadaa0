package cborpatch

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
	"unicode/utf8"
)

// maxDigits keeps an integer exact in JavaScript.
const maxDigits = 15

// AppendBody appends the part of a frame that a whole audience shares. The patch and the events are valid JSON.
// It reports false if a client could not spell them as they are, and then they must go as text: that is so for
// spaces between tokens, an escape in a string, and a number that is huge or not in its shortest form.
func (p *Paths) AppendBody(dst, patch []byte, events []json.RawMessage) (_ []byte, exact bool) {
	t := transcoder{in: patch}
	dst = t.changes(dst, p, dataPath)
	if len(events) == 0 {
		return dst, !t.failed
	}
	dst = append(appendPath(dst, eventsPath), majorArray)
	start := len(dst) - 1
	for _, event := range events {
		t.in, t.at = event, 0
		dst = t.value(dst)
	}
	return closeContainer(dst, start, len(events)), !t.failed
}

// transcoder reads JSON in one pass. Once it has failed, it finds no more input.
type transcoder struct {
	in     []byte
	at     int
	failed bool
}

func (t *transcoder) fail() { t.at, t.failed = len(t.in), true }

func (t *transcoder) peek() byte {
	if t.at < len(t.in) {
		return t.in[t.at]
	}
	return 0
}

// take passes the next byte if it is c.
func (t *transcoder) take(c byte) bool {
	if t.peek() != c {
		return false
	}
	t.at++
	return true
}

func (t *transcoder) expect(c byte) {
	if !t.take(c) {
		t.fail()
	}
}

// changes flattens the object at a path into paths and values.
func (t *transcoder) changes(dst []byte, paths *Paths, parent uint8) []byte {
	t.expect('{')
	for more := t.peek() != '}'; more; more = t.take(',') {
		key := t.text()
		t.expect(':')
		holdsObject := t.peek() == '{'
		path, listed := uint8(0), false
		if paths.deserves(key, holdsObject) {
			path, listed = paths.child(parent, key)
		}
		switch {
		case !listed:
			dst = t.value(appendPath(appendText(dst, key), parent))
		case holdsObject && !bytes.HasPrefix(t.in[t.at:], []byte("{}")):
			dst = t.changes(dst, paths, path)
		default:
			dst = t.value(appendPath(dst, path))
		}
	}
	t.expect('}')
	return dst
}

func (t *transcoder) value(dst []byte) []byte {
	switch t.peek() {
	case '"':
		return appendText(dst, t.text())
	case '{':
		return t.container(dst, majorMap, '}')
	case '[':
		return t.container(dst, majorArray, ']')
	case 't':
		t.at += len("true")
		return append(dst, itemTrue)
	case 'f':
		t.at += len("false")
		return append(dst, itemFalse)
	case 'n':
		t.at += len("null")
		return append(dst, itemNull)
	default:
		return t.number(dst)
	}
}

func (t *transcoder) container(dst []byte, major, closing byte) []byte {
	start, entries := len(dst), 0
	dst = append(dst, major)
	t.at++
	for more := t.peek() != closing; more; more = t.take(',') {
		if major == majorMap {
			dst = appendText(dst, t.text())
			t.expect(':')
		}
		dst = t.value(dst)
		entries++
	}
	t.expect(closing)
	return closeContainer(dst, start, entries)
}

func (t *transcoder) text() []byte {
	t.expect('"')
	rest, bits := t.in[t.at:], byte(0)
	for i, c := range rest {
		if c == '"' && (bits < utf8.RuneSelf || utf8.Valid(rest[:i])) {
			t.at += i + 1
			return rest[:i]
		}
		if c == '"' || c == '\\' {
			break
		}
		bits |= c
	}
	t.fail()
	return nil
}

func (t *transcoder) number(dst []byte) []byte {
	start := t.at
	negative := t.take('-')
	n, digits := t.digits()
	switch {
	case t.take('.'):
		t.digits()
		return t.fraction(dst, t.in[start:t.at])
	case digits == 0 || digits > maxDigits || negative && n == 0 || t.atExponent():
		t.fail()
	case negative:
		n = -n
	}
	return appendInt(dst, n)
}

func (t *transcoder) digits() (n int64, count int) {
	for c := t.peek(); isDigit(c); c = t.peek() {
		n, count = n*10+int64(c-'0'), count+1
		t.at++
	}
	return n, count
}

func (t *transcoder) fraction(dst, text []byte) []byte {
	const leastPlain = 1e-6 // JSON's encoders give a smaller number an exponent
	var shortest [32]byte
	f, err := strconv.ParseFloat(string(text), 64)
	if err != nil || t.atExponent() || math.Abs(f) < leastPlain || !bytes.Equal(strconv.AppendFloat(shortest[:0], f, 'f', -1, 64), text) {
		t.fail()
	}
	return appendFloat(dst, f)
}

func (t *transcoder) atExponent() bool { return t.peek() == 'e' || t.peek() == 'E' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
