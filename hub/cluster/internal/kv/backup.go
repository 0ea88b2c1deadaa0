package kv

import (
	"context"
	"hash/crc32"
	"maps"
	"slices"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// Backup copies the bucket, as it is at one moment, to an embedded store's file.
func (b *Bucket) Backup(ctx context.Context) (store.Temp, error) {
	file, err := store.NewTemp()
	if err != nil {
		return store.Temp{}, err
	}
	defer file.Discard()
	s := &spool{file: file, keys: map[string]spooled{}}
	err = b.replay(ctx, func(m jetstream.Msg) error {
		return s.set(strings.TrimPrefix(m.Subject(), b.subjects), m.Headers(), m.Data())
	})
	if err != nil {
		return store.Temp{}, err
	}
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(s.keys)), func(key string) bool { return strings.HasPrefix(key, partPrefix) })
	return store.WriteBackup(ctx, keys, s.get)
}

// spool has the last message of each key, with the data in a file.
type spool struct {
	file store.Temp
	size int64
	keys map[string]spooled
}

type spooled struct {
	at    int64
	size  int
	parts string // its partsHeader
}

func (s *spool) set(key string, header nats.Header, data []byte) error {
	if Deletes(header) {
		delete(s.keys, key)
		return nil
	}
	s.keys[key] = spooled{s.size, len(data), header.Get(partsHeader)}
	s.size += int64(len(data))
	_, err := s.file.Write(data)
	return err
}

// get returns a key's whole value.
func (s *spool) get(key string) (value []byte, _ error) {
	count, sum, err := parseParts(s.keys[key].parts)
	for n := 0; n < count && err == nil; n++ {
		value, err = s.appendData(value, partKey(key, n))
	}
	if err == nil && crc32.ChecksumIEEE(value) != sum {
		err = errParts
	}
	value, tailErr := s.appendData(value, key)
	if tailErr != nil {
		return nil, tailErr
	}
	return value, err
}

func (s *spool) appendData(to []byte, key string) ([]byte, error) {
	data := make([]byte, s.keys[key].size)
	_, err := s.file.ReadAt(data, s.keys[key].at)
	return append(to, data...), err
}
