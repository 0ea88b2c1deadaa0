package store

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"runtime/debug"

	"go.etcd.io/bbolt"
)

var errStrayKey = fmt.Errorf("%w: a page has a key that cannot be there", ErrDamaged)

// guarded turns the panics and memory faults with which bbolt meets a damaged page into ErrDamaged.
func guarded(use func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", ErrDamaged, cause)
		}
	}()
	return use()
}

// walk calls visit with a bucket's entries from a key on, until it returns false. It goes
// on past damage, and returns the first: a cursor that has panicked on a page goes next to the one after it.
func walk(bucket *bbolt.Bucket, from []byte, visit func(key, value []byte) bool) (damage error) {
	cursor := bucket.Cursor()
	for resume := func() (key, value []byte) { return cursor.Seek(from) }; ; resume = cursor.Next {
		err := guarded(func() error {
			for key, value := resume(); key != nil; key, value = cursor.Next() {
				if len(key) == 0 || len(key) > bbolt.MaxKeySize || bytes.Compare(key, from) < 0 {
					return errStrayKey
				}
				if !visit(key, value) {
					break
				}
			}
			return nil
		})
		if err == nil {
			return damage
		}
		damage = cmp.Or(damage, err)
	}
}

// list is walk for a visitor that may use the store. It reads a few keys at a time, since a long transaction would hold up the file's growth.
func (b *Bolt) list(ctx context.Context, bucket, from []byte, wanted func(key []byte) bool, visit func(key string) error) (damage error) {
	const atOnce = 256
	for {
		var keys []string
		err := b.view(func(t *tables) error {
			damage = cmp.Or(damage, walk(t.tx.Bucket(bucket), from, func(key, _ []byte) bool {
				if !wanted(key) {
					return false
				}
				keys = append(keys, string(key))
				return len(keys) < atOnce
			}))
			return ctx.Err()
		})
		if err != nil || len(keys) == 0 {
			return cmp.Or(err, damage)
		}
		for _, key := range keys {
			if err := visit(key); err != nil {
				return err
			}
		}
		from = []byte(keys[len(keys)-1] + "\x00")
	}
}
