package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"go.etcd.io/bbolt"
)

// The file's layouts. The first has only the buckets meta and items. The second adds the log and the index of ages.
const firstLayout, currentLayout = "1", "2"

var formatKey = []byte("format")

// layoutOf returns "" for a file in which nothing has been stored yet.
func layoutOf(db *bbolt.DB) (layout string, err error) {
	err = db.View(func(tx *bbolt.Tx) error {
		if info, err := os.Stat(db.Path()); err != nil || info.Size() < tx.Size() {
			return errors.New("the file is cut short")
		}
		if first, _ := tx.Cursor().First(); first == nil {
			return nil
		}
		t := tablesOf(tx)
		if t.meta == nil {
			return errors.New("it is not a Throwdown store")
		}
		layout = string(t.meta.Get(formatKey))
		if layout != firstLayout && layout != currentLayout {
			return fmt.Errorf("it has format %q, from a newer release; this one reads format %s, so upgrade throwdown", layout, currentLayout)
		}
		if t.items.bucket == nil || (layout == currentLayout && (t.log == nil || t.ages == nil)) {
			return fmt.Errorf("%w: a bucket is missing", ErrDamaged)
		}
		return nil
	})
	return layout, err
}

// upgrade brings an empty file, or one with the first layout, to the current one. It is one transaction, which rewrites no item.
func upgrade(tx *bbolt.Tx) error {
	for _, name := range [][]byte{metaBucket, itemsBucket, logBucket, agesBucket} {
		if _, err := tx.CreateBucketIfNotExists(name); err != nil {
			return err
		}
	}
	t := tablesOf(tx)
	t.ages.FillPercent = 1
	return errors.Join(indexAll(t.items, t.ages), t.meta.SetSequence(t.items.bucket.Sequence()), t.meta.Put(formatKey, []byte(currentLayout)))
}

// dateFields say, for each kind that the first layout had, from which of its times it expires.
var dateFields = map[string]string{"player": `"seen":"`, "room": `"saved":"`, "record": `"ended":"`, "challenge": `"expires":"`}

// dateOf stands in for the time of writing, which the first layout lacks. Decoding each document would
// make an upgrade take minutes. One without a date counts as very old, which costs only a look from the sweep.
func dateOf(key string, document []byte) stamp {
	kind, _, _ := strings.Cut(key, ".")
	field, dated := dateFields[kind]
	if !dated {
		return 0
	}
	_, rest, _ := bytes.Cut(document, []byte(field))
	text, _, _ := bytes.Cut(rest, []byte(`"`))
	date, _ := time.Parse(time.RFC3339, string(text))
	return stampOf(date)
}
