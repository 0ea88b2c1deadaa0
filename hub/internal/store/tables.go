package store

import (
	"time"

	"go.etcd.io/bbolt"
)

var (
	metaBucket  = []byte("meta") // its sequence is the last revision
	itemsBucket = []byte("items")
	logBucket   = []byte("log")
	agesBucket  = []byte("ages")
)

// tables are the file's buckets in one transaction.
type tables struct {
	tx              *bbolt.Tx
	meta, log, ages *bbolt.Bucket
	items           shelf

	// These are for writing.
	now     stamp
	tails   *tails
	changed map[string]tail
}

func tablesOf(tx *bbolt.Tx) *tables {
	return &tables{tx: tx, meta: tx.Bucket(metaBucket), items: shelf{tx.Bucket(itemsBucket)}, log: tx.Bucket(logBucket), ages: tx.Bucket(agesBucket)}
}

// update commits a change, unless that returns an error.
func update(db *bbolt.DB, known *tails, change func(*tables) error) error {
	changed := map[string]tail{}
	err := guarded(func() error {
		return db.Update(func(tx *bbolt.Tx) error {
			t := tablesOf(tx)
			t.now, t.tails, t.changed = stampOf(time.Now()), known, changed
			t.log.FillPercent, t.ages.FillPercent = 1, 1 // they grow at their ends
			return change(t)
		})
	})
	if err == nil {
		known.set(changed)
	}
	return err
}

func (t *tables) tail(key string) tail {
	if newest, changed := t.changed[key]; changed {
		return newest
	}
	return t.tails.get(key)
}

// read returns a key's value with its tail.
func (t *tables) read(key string, newest tail) ([]byte, Rev, error) {
	stored := t.items.get([]byte(key))
	if stored == nil {
		return nil, 0, ErrNotFound
	}
	base, err := decodeItem(key, stored)
	if err != nil {
		return nil, 0, err
	}
	value, err := base.unpack()
	if err != nil {
		return nil, 0, err
	}
	appended, err := t.appended(base.rev, newest.rev)
	if err != nil {
		return nil, 0, err
	}
	return append(value, appended...), newest.over(base).rev, nil
}

// folded returns an item that holds its tail, and is otherwise the same.
func (t *tables) folded(key string, newest tail) ([]byte, error) {
	value, _, err := t.read(key, newest)
	if err != nil {
		return nil, err
	}
	whole := newest.over(peekDated(key, t.items.get([]byte(key))))
	whole.body = pack(value)
	return whole.encode(key), nil
}

// expect returns a key's item, which has revision 0 if there is none, provided that it is at rev.
func (t *tables) expect(key string, rev Rev) (item, error) {
	stored := t.items.get([]byte(key))
	current := t.tail(key).over(peekDated(key, stored))
	if current.rev != rev || (stored != nil && rev == 0) { // a damaged item may have lost its revision
		return item{}, ErrConflict
	}
	return current, nil
}

func (t *tables) put(key string, value body, rev Rev) (Rev, error) {
	old, err := t.expect(key, rev)
	if err != nil {
		return 0, err
	}
	sequence, err := t.meta.NextSequence()
	if err != nil {
		return 0, err
	}
	next := item{rev: Rev(sequence), written: t.now, filed: old.filed, body: value}
	var from, to []byte
	if rev == 0 || !old.filed.within(maxDrift/2, t.now) { // the other half is left for appends
		next.filed, to = t.now, ageKey(key, t.now)
	}
	if rev != 0 && to != nil {
		from = ageKey(key, old.filed)
	}
	if err := t.items.put([]byte(key), next.encode(key)); err != nil {
		return 0, err
	}
	t.refile(from, to)
	return next.rev, nil
}

func (t *tables) append(key string, data []byte, rev Rev) (Rev, error) {
	old, err := t.expect(key, rev)
	if err != nil || rev == 0 {
		return 0, ErrConflict
	}
	sequence, err := t.meta.NextSequence()
	if err != nil {
		return 0, err
	}
	e := entry{tail{Rev(sequence), t.now}, rev, []byte(key), data}
	if old.filed.within(maxDrift, t.now) && guarded(func() error { return t.log.Put(logKey(e.rev), e.encode()) }) == nil {
		t.changed[key] = e.tail
		return e.rev, nil
	}
	// The item is due to move in the index, or the log's last page is damaged.
	value, _, err := t.read(key, t.tail(key))
	if err != nil {
		return 0, err
	}
	return t.put(key, pack(append(value, data...)), rev)
}

func (t *tables) remove(key string, rev Rev) error {
	old, err := t.expect(key, rev)
	if err == nil {
		err = t.items.remove([]byte(key))
	}
	if err == nil {
		t.refile(ageKey(key, old.filed), nil)
	}
	return err
}
