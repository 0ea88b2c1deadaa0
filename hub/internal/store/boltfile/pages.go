package boltfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

// A page is a header and then elements, each of which points at a key, and at a value or another page.
const (
	headerSize, elementSize            = 16, 16
	branchPage, leafPage, freelistPage = 0x01, 0x02, 0x10
	bucketElement                      = 0x01
)

var order = binary.NativeEndian

// CheckPages returns what is wrong with a file's pages, and whether bbolt can read the others without going round in circles.
func CheckPages(path string) (faults []error, readable bool) {
	f, err := open(path)
	if err != nil {
		return []error{err}, false
	}
	defer func() { _ = f.Close() }()
	return f.checkPages()
}

type checker struct {
	*file
	meta
	used    []bool
	faults  []error
	tangled bool
}

func (f *file) checkPages() (faults []error, readable bool) {
	c := &checker{file: f, meta: f.current()}
	switch {
	case !f.valid[0] && !f.valid[1]:
		return []error{errors.New("it is not a Throwdown store, or its start is damaged")}, false
	case f.size < c.Pages*uint64(c.PageSize):
		return []error{fmt.Errorf("the file is cut short, at %d of %d bytes", f.size, c.Pages*uint64(c.PageSize))}, false
	case !f.valid[0] || !f.valid[1]:
		c.faults = append(c.faults, errors.New("one of the first two pages is damaged, so the last commit may be lost"))
	}
	c.used = make([]bool, c.Pages)
	c.tree(c.Root, "the list of buckets", nil, nil)
	c.freelist()
	if lost := slices.Index(c.used[2:], false); lost >= 0 && len(c.faults) == 0 {
		c.faults = append(c.faults, fmt.Errorf("page %d is neither in use nor free", lost+2))
	}
	return c.faults, !c.tangled
}

func (c *checker) claim(id uint64) error {
	if id < 2 || id >= c.Pages {
		return errors.New("lies outside the file")
	}
	if c.used[id] {
		return errors.New("is used twice")
	}
	c.used[id] = true
	return nil
}

// page reads a page of one of these types, with those that it overflows into.
func (c *checker) page(id uint64, types ...uint16) ([]byte, error) {
	if err := c.claim(id); err != nil {
		c.tangled = c.tangled || id < c.Pages
		return nil, err
	}
	at, header := int64(id)*int64(c.PageSize), make([]byte, headerSize) //nolint:gosec // it is in the file
	if _, err := c.ReadAt(header, at); err != nil {
		return nil, err
	}
	overflow := uint64(order.Uint32(header[12:]))
	if order.Uint64(header) != id || !slices.Contains(types, order.Uint16(header[8:])) || id+overflow >= c.Pages {
		return nil, errors.New("has a damaged header")
	}
	for i := range overflow {
		if c.claim(id+1+i) != nil {
			return nil, errors.New("runs into another")
		}
	}
	page := make([]byte, (1+overflow)*uint64(c.PageSize))
	_, err := c.ReadAt(page, at)
	return page, err
}

// tree checks the pages from one down. Their keys must begin with first, and come before end. Either may be nil.
func (c *checker) tree(id uint64, bucket string, first, end []byte) {
	page, err := c.page(id, branchPage, leafPage)
	var all []element
	if err == nil {
		all, err = elementsOf(page)
	}
	if err == nil && !inOrder(all, first, end) {
		err = errors.New("has keys that do not belong there")
		c.tangled = c.tangled || order.Uint16(page[8:]) == branchPage
	}
	if err != nil {
		c.faults = append(c.faults, fmt.Errorf("page %d, in %s%s, %w", id, bucket, span(first, end), err))
		return
	}
	for i, e := range all {
		switch {
		case e.child == 0:
		case order.Uint16(page[8:]) == leafPage:
			c.tree(e.child, fmt.Sprintf("%.48q", e.key), nil, nil)
		case i+1 < len(all):
			c.tree(e.child, bucket, e.key, all[i+1].key)
		default:
			c.tree(e.child, bucket, e.key, end)
		}
	}
}

func span(first, end []byte) (text string) {
	if first != nil {
		text = fmt.Sprintf(" from %.48q", first)
	}
	if end != nil {
		text += fmt.Sprintf(" up to %.48q", end)
	}
	return text
}

// element is a key, and the page that it leads to, if any.
type element struct {
	key   []byte
	child uint64
}

func elementsOf(page []byte) ([]element, error) {
	errOverrun := errors.New("has an entry that does not fit in it")
	all := make([]element, order.Uint16(page[10:]))
	if headerSize+len(all)*elementSize > len(page) {
		return nil, errOverrun
	}
	for i := range all {
		e := page[headerSize+i*elementSize:]
		field := func(n int) uint64 { return uint64(order.Uint32(e[4*n:])) }
		flags, at, keySize, valueSize := field(0), field(1), field(2), field(3)
		if order.Uint16(page[8:]) == branchPage {
			flags, at, keySize, valueSize, all[i].child = 0, field(0), field(1), 0, order.Uint64(e[8:])
		}
		if at+keySize+valueSize > uint64(len(e)) || (flags == bucketElement && valueSize < 8) {
			return nil, errOverrun
		}
		all[i].key = e[at : at+keySize]
		if flags == bucketElement { // a small one lies in its value, and has no page
			all[i].child = order.Uint64(e[at+keySize:])
		}
	}
	return all, nil
}

func inOrder(all []element, first, end []byte) bool {
	if len(all) == 0 {
		return first == nil
	}
	return slices.IsSortedFunc(all, func(a, b element) int { return bytes.Compare(a.key, b.key) }) &&
		(first == nil || bytes.Equal(all[0].key, first)) && (end == nil || bytes.Compare(all[len(all)-1].key, end) < 0)
}

func (c *checker) freelist() {
	page, err := c.page(c.Freelist, freelistPage)
	if err != nil {
		c.faults = append(c.faults, fmt.Errorf("page %d, the list of free pages, %w", c.Freelist, err))
		return
	}
	count, ids := uint64(order.Uint16(page[10:])), page[headerSize:]
	if count == 0xffff { // the real one comes first
		count, ids = order.Uint64(ids), ids[8:]
	}
	for i := range min(count, uint64(len(ids))/8) {
		id := order.Uint64(ids[8*i:])
		if err := c.claim(id); err != nil {
			c.faults = append(c.faults, fmt.Errorf("page %d, which is listed as free, %w", id, err))
			return
		}
	}
}
