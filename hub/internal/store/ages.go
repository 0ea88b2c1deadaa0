package store

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"slices"
	"strings"
	"time"

	"go.etcd.io/bbolt"
)

// The index of ages has each key as its kind, a time and its id. That time may be up
// to maxDrift before the key's last write, so that most writes leave the index alone.
const maxDrift = time.Hour

// stamp is a time in Unix nanoseconds, in which anything before 1970 is 0.
type stamp uint64

func stampOf(t time.Time) stamp { return stamp(max(0, t.Sub(time.Unix(0, 0)))) }

func stampAt(stored []byte) stamp { return stamp(binary.BigEndian.Uint64(stored)) }

func (s stamp) appendTo(stored []byte) []byte {
	return binary.BigEndian.AppendUint64(stored, uint64(s))
}

// within reports whether s is at most d before now. One that is after now comes from a clock that was wrong.
func (s stamp) within(d time.Duration, now stamp) bool {
	return s <= now && now-s <= stamp(max(0, d))
}

func ageKey(key string, filed stamp) []byte {
	id := strings.IndexByte(key, '.') + 1
	return append(filed.appendTo([]byte(key[:id])), key[id:]...)
}

// Aged implements [Store]. It goes on past damaged pages, and then returns [ErrDamaged].
func (b *Bolt) Aged(ctx context.Context, prefix string, from, to time.Time, visit func(key string) error) error {
	var damage error
	first, last := ageKey(prefix, stampOf(from.Add(-maxDrift))), ageKey(prefix, stampOf(to))
	err := b.list(ctx, agesBucket, first, func(entry []byte) bool { return bytes.Compare(entry, last) < 0 }, func(entry string) error {
		key := prefix + entry[min(len(entry), len(last)):]
		written, err := b.lastWrite(key)
		damage = cmp.Or(damage, err)
		if err != nil || written < stampOf(from) || written >= stampOf(to) {
			return nil //nolint:nilerr // it is returned at the end
		}
		return visit(key)
	})
	return cmp.Or(err, damage)
}

func (b *Bolt) lastWrite(key string) (written stamp, err error) {
	newest := b.tails.get(key)
	err = b.view(func(t *tables) error {
		written = newest.over(peekDated(key, t.items.get([]byte(key)))).written
		return nil
	})
	return written, err
}

// refile moves a key in the index, in which nil is nowhere. A damaged index must not cost a write, and Compact makes a new one.
func (t *tables) refile(from, to []byte) {
	if from != nil {
		_ = guarded(func() error { return t.ages.Delete(from) })
	}
	if to != nil {
		_ = guarded(func() error { return t.ages.Put(to, nil) })
	}
}

// indexAll fills an empty index with all the items that can be reached.
func indexAll(items shelf, ages *bbolt.Bucket) error {
	var entries [][]byte
	_ = items.walk(nil, func(key, stored []byte) bool {
		entries = append(entries, ageKey(string(key), peekDated(string(key), stored).filed))
		return true
	})
	slices.SortFunc(entries, bytes.Compare) // in any other order, one transaction takes the square of their number
	for _, entry := range entries {
		if err := ages.Put(entry, nil); err != nil {
			return err
		}
	}
	return nil
}
