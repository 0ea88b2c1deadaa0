package drive

// The major types of CBOR, and the bytes of true and of the end of an indefinite length.
const (
	cborUnsigned = iota
	cborNegative
	cborBytes
	cborText
	cborArray
	cborMap

	cborTrue = 0xf5
	cborEnd  = 0xff
)

// cborCursor reads the CBOR of a compact patch, which it trusts to be whole.
type cborCursor struct{ rest []byte }

func (c *cborCursor) major() byte { return c.rest[0] >> 5 }

// head takes an item's first bytes, and returns their number, or -1 for an indefinite length.
func (c *cborCursor) head() int {
	n, size := int(c.rest[0]&31), 0
	switch {
	case n == 31:
		n = -1
	case n >= 24:
		n, size = 0, 1<<(n-24)
	}
	for _, b := range c.rest[1 : 1+size] {
		n = n<<8 | int(b)
	}
	c.rest = c.rest[1+size:]
	return n
}

// more reports whether an array or a map that has so many entries left goes on.
func (c *cborCursor) more(left int) bool {
	if left < 0 && c.rest[0] == cborEnd {
		c.rest = c.rest[1:]
		return false
	}
	return left != 0
}

func (c *cborCursor) enter() int {
	if c.major() == cborMap {
		return c.head()
	}
	c.skip()
	return 0
}

func (c *cborCursor) field(left int) []byte {
	if !c.more(left) {
		return nil
	}
	return c.text()
}

func (c *cborCursor) integer() int {
	switch c.major() {
	case cborUnsigned:
		return c.head()
	case cborNegative:
		return -1 - c.head()
	}
	c.skip()
	return 0
}

func (c *cborCursor) text() []byte {
	if c.major() != cborText {
		c.skip()
		return nil
	}
	size := c.head()
	text := c.rest[:size]
	c.rest = c.rest[size:]
	return text
}

func (c *cborCursor) truth() bool {
	defer c.skip()
	return c.rest[0] == cborTrue
}

func (c *cborCursor) skip() {
	major := c.major()
	n := c.head()
	switch major {
	case cborBytes, cborText:
		c.rest = c.rest[n:]
	case cborArray, cborMap:
		for ; c.more(n); n-- {
			c.skip()
			if major == cborMap {
				c.skip()
			}
		}
	}
}
