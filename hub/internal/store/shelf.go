package store

import "go.etcd.io/bbolt"

// bbolt keeps at least two values together, and writes them all when one changes. So a long
// item lies in a bucket of its own, under longKey. Layout 1 has none such.
const longItem = 2 << 10

var longKey = []byte("item")

// shelf is the bucket of items, in their stored form.
type shelf struct{ bucket *bbolt.Bucket }

func (s shelf) get(key []byte) []byte { return s.resolve(key, s.bucket.Get(key)) }

// resolve takes what the bucket has under a key.
func (s shelf) resolve(key, stored []byte) []byte {
	if stored != nil {
		return stored
	}
	if own := s.bucket.Bucket(key); own != nil {
		return own.Get(longKey)
	}
	return nil
}

func (s shelf) put(key, stored []byte) error {
	if len(stored) < longItem && s.bucket.Bucket(key) == nil {
		return s.bucket.Put(key, stored)
	}
	if err := s.remove(key); err != nil {
		return err
	}
	if len(stored) < longItem {
		return s.bucket.Put(key, stored)
	}
	own, err := s.bucket.CreateBucket(key)
	if err != nil {
		return err
	}
	return own.Put(longKey, stored)
}

func (s shelf) remove(key []byte) error {
	if s.bucket.Bucket(key) != nil {
		return s.bucket.DeleteBucket(key)
	}
	return s.bucket.Delete(key)
}

// walk is the function of that name, for items.
func (s shelf) walk(from []byte, visit func(key, stored []byte) bool) error {
	return walk(s.bucket, from, func(key, stored []byte) bool { return visit(key, s.resolve(key, stored)) })
}
