package store

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"sync"
	"time"

	"go.etcd.io/bbolt"
)

// Appends go to the log, under their revisions, so that all those of one commit share a few pages. The
// entries of one key are its tail, which counts only if it is newer than the item. So a put or a delete leaves the log alone.
const (
	// logLife is the least that an entry stays. It is about twice as long as a game of Tetris goes between puts.
	logLife = 15 * time.Minute
	// The log is trimmed at the first pace, and at the second while more is due.
	trimEvery, trimAgain = 10 * time.Second, 100 * time.Millisecond
	// One trim holds up the next commit, so it drops and folds no more than these.
	maxDrops, maxFolds = 4096, 32
	// Each commit writes the list of all free pages. So while there are enoughFree, old entries stay, up to maxLog revisions back.
	enoughFree, maxLog = 128, 1 << 20
)

var errBrokenTail = fmt.Errorf("%w: a part that was appended to it is missing", ErrDamaged)

// entry is one append. It is stored as a CRC-32, its time, how far back the revision before it is, its key after its length, and its data.
type entry struct {
	tail
	before    Rev
	key, data []byte
}

// tail is a key's newest entry.
type tail struct {
	rev     Rev
	written stamp
}

// over returns an item with the revision and the time that it has with this tail.
func (t tail) over(i item) item {
	if i.rev != 0 && t.rev > i.rev {
		i.rev, i.written = t.rev, t.written
	}
	return i
}

func logKey(rev Rev) []byte { return binary.BigEndian.AppendUint64(nil, uint64(rev)) }

func (e entry) encode() []byte {
	stored := e.written.appendTo(make([]byte, 4, 24+len(e.key)+len(e.data)))
	stored = binary.AppendUvarint(binary.AppendUvarint(stored, uint64(e.rev-e.before)), uint64(len(e.key)))
	stored = append(append(stored, e.key...), e.data...)
	binary.BigEndian.PutUint32(stored, checksum(logKey(e.rev), stored[4:]))
	return stored
}

func decodeEntry(at, stored []byte) (e entry, whole bool) {
	if len(at) != 8 || len(stored) < 14 || binary.BigEndian.Uint32(stored) != checksum(at, stored[4:]) {
		return entry{}, false
	}
	e.tail = tail{Rev(binary.BigEndian.Uint64(at)), stampAt(stored[4:])}
	back, n := binary.Uvarint(stored[12:])
	size, m := binary.Uvarint(stored[12+n:])
	rest := stored[12+n+m:]
	e.before, e.key, e.data = e.rev-Rev(back), rest[:size], rest[size:]
	return e, true
}

// tails has the tail of each key in the log. It changes after the commit, so a
// reader that asks it before beginning a transaction finds there either that tail or a newer item.
type tails struct {
	mu     sync.Mutex
	newest map[string]tail
}

func (t *tails) get(key string) tail {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.newest[key]
}

// set takes the zero tail for none.
func (t *tails) set(changed map[string]tail) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for key, newest := range changed {
		if newest.rev == 0 {
			delete(t.newest, key)
		} else {
			t.newest[key] = newest
		}
	}
}

// readTails returns all that can be read of a log, which layout 1 lacks, and the first damage.
func readTails(log *bbolt.Bucket) (newest map[string]tail, damage error) {
	newest = map[string]tail{}
	if log == nil {
		return newest, nil
	}
	err := walk(log, nil, func(at, stored []byte) bool {
		if e, whole := decodeEntry(at, stored); whole {
			newest[string(e.key)] = e.tail
		} else {
			damage = errChecksum
		}
		return true
	})
	return newest, cmp.Or(err, damage)
}

// appended returns what the log has after revision base, up to newest.
func (t *tables) appended(base, newest Rev) ([]byte, error) {
	var parts [][]byte
	for newest > base {
		at := logKey(newest)
		e, whole := decodeEntry(at, t.log.Get(at))
		if !whole || e.before < base {
			return nil, errBrokenTail
		}
		parts, newest = append(parts, e.data), e.before
	}
	slices.Reverse(parts)
	return bytes.Join(parts, nil), nil
}

// trim drops old entries from a place in the log on, and folds into its item each tail that
// needs one of them. It returns the last that it dropped, or nil, and whether more is due.
func (t *tables) trim(from []byte) (last []byte, more bool) {
	var drops [][]byte
	folds, stats := 0, t.tx.DB().Stats()
	roomy := stats.FreePageN+stats.PendingPageN >= enoughFree
	_ = walk(t.log, from, func(at, stored []byte) bool {
		e, whole := decodeEntry(at, stored)
		if whole && e.written.within(logLife, t.now) {
			return false
		}
		if whole && roomy && t.meta.Sequence()-uint64(e.rev) < maxLog {
			more = true
			return false
		}
		if whole && t.release(e) {
			folds++
		}
		drops = append(drops, bytes.Clone(at))
		more = len(drops) == maxDrops || folds == maxFolds
		return !more
	})
	for _, at := range drops {
		_ = guarded(func() error { return t.log.Delete(at) })
		last = at
	}
	return last, more
}

// release makes an entry needless, and reports whether that took a write. A tail that is damaged cannot be folded, and is lost.
func (t *tables) release(e entry) (folded bool) {
	key := string(e.key)
	_ = guarded(func() error {
		if base := peek(t.items.get(e.key)).rev; base == 0 || base >= e.rev {
			return nil
		}
		stored, err := t.folded(key, t.tail(key))
		if err != nil {
			return err
		}
		folded = true
		return t.items.put([]byte(key), stored)
	})
	if t.tail(key).rev == e.rev {
		t.changed[key] = tail{}
	}
	return folded
}
