package drive

import "bytes"

// jsonCursor reads JSON as the server writes it, with no spaces. It leaves escapes as they are.
type jsonCursor struct{ rest []byte }

func (c *jsonCursor) at(first byte) bool { return len(c.rest) > 0 && c.rest[0] == first }

func (c *jsonCursor) take(first byte) bool {
	found := c.at(first)
	if found {
		c.rest = c.rest[1:]
	}
	return found
}

func (c *jsonCursor) enter() int {
	if c.take('{') {
		return -1
	}
	c.skip()
	return 0
}

func (c *jsonCursor) field(left int) []byte {
	if left == 0 {
		return nil
	}
	c.take(',')
	if !c.at('"') {
		c.take('}')
		return nil
	}
	key := c.text()
	c.take(':')
	return key
}

func (c *jsonCursor) integer() int {
	defer c.skip()
	return number(c.rest)
}

func (c *jsonCursor) truth() bool {
	defer c.skip()
	return c.at('t')
}

func (c *jsonCursor) text() []byte {
	if !c.take('"') {
		c.skip()
		return nil
	}
	text := c.rest
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			c.rest = text[i+1:]
			return text[:i]
		}
	}
	c.rest = nil
	return nil
}

func (c *jsonCursor) skip() {
	for depth := 0; len(c.rest) > 0; {
		next := c.rest[0]
		switch {
		case next == '"':
			c.text()
			continue
		case depth == 0 && (next == ',' || next == '}'):
			return
		case next == '{' || next == '[':
			depth++
		case next == '}' || next == ']':
			depth--
		}
		c.rest = c.rest[1:]
	}
}

// number reads the whole number that text begins with, or 0.
func number(text []byte) int {
	if rest, negative := bytes.CutPrefix(text, []byte("-")); negative {
		return -number(rest)
	}
	n := 0
	for _, digit := range text {
		if digit < '0' || digit > '9' {
			break
		}
		n = 10*n + int(digit-'0')
	}
	return n
}
