package store

import (
	"bytes"
	"context"
	"errors"

	"go.etcd.io/bbolt"
)

// ErrInUse means that a server has the embedded store's file open.
var ErrInUse = errors.New("in use by another server")

// Bolt is the embedded store.
type Bolt struct {
	// LogDamage, if set, says that some items may lack their newest appends.
	LogDamage error

	db *bbolt.DB
	*committer
}

func (b *Bolt) view(read func(*tables) error) error {
	return guarded(func() error {
		return b.db.View(func(tx *bbolt.Tx) error { return read(tablesOf(tx)) })
	})
}

// Get implements [Store].
func (b *Bolt) Get(_ context.Context, key string) (value []byte, rev Rev, err error) {
	newest := b.tails.get(key)
	err = b.view(func(t *tables) (err error) {
		value, rev, err = t.read(key, newest)
		return err
	})
	return value, rev, err
}

// Put implements [Store].
func (b *Bolt) Put(ctx context.Context, key string, value []byte, rev Rev) (Rev, error) {
	packed := pack(value)
	return b.submit(ctx, func(t *tables) (Rev, error) { return t.put(key, packed, rev) })
}

// Append implements [Store].
func (b *Bolt) Append(ctx context.Context, key string, data []byte, rev Rev) (Rev, error) {
	return b.submit(ctx, func(t *tables) (Rev, error) { return t.append(key, data, rev) })
}

// Delete implements [Store].
func (b *Bolt) Delete(ctx context.Context, key string, rev Rev) error {
	_, err := b.submit(ctx, func(t *tables) (Rev, error) { return 0, t.remove(key, rev) })
	return err
}

// Keys implements [Store]. It goes on past damaged pages, and then returns [ErrDamaged].
func (b *Bolt) Keys(ctx context.Context, prefix string, visit func(key string) error) error {
	return b.list(ctx, itemsBucket, []byte(prefix), func(key []byte) bool { return bytes.HasPrefix(key, []byte(prefix)) }, visit)
}

// Close implements [Store].
func (b *Bolt) Close() error {
	b.stop()
	return b.db.Close()
}
