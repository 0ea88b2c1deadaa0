package store

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
)

// Memory is a [Store] that ends with the process. Its zero value is empty and ready.
type Memory struct {
	mu    sync.Mutex
	items map[string]memoryItem
	last  Rev
}

type memoryItem struct {
	value   []byte
	rev     Rev
	written time.Time
}

// Get implements [Store].
func (m *Memory) Get(_ context.Context, key string) ([]byte, Rev, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	item, found := m.items[key]
	if !found {
		return nil, 0, ErrNotFound
	}
	return slices.Clone(item.value), item.rev, nil
}

// Put implements [Store].
func (m *Memory) Put(_ context.Context, key string, value []byte, rev Rev) (Rev, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.items[key].rev != rev {
		return 0, ErrConflict
	}
	if m.items == nil {
		m.items = map[string]memoryItem{}
	}
	m.last++
	m.items[key] = memoryItem{slices.Clone(value), m.last, time.Now()}
	return m.last, nil
}

// Append implements [Store], at the cost of the whole value.
func (m *Memory) Append(ctx context.Context, key string, data []byte, rev Rev) (Rev, error) {
	value, _, err := m.Get(ctx, key)
	if errors.Is(err, ErrNotFound) || (err == nil && rev == 0) {
		err = ErrConflict
	}
	if err != nil {
		return 0, err
	}
	return m.Put(ctx, key, append(value, data...), rev)
}

// Delete implements [Store].
func (m *Memory) Delete(_ context.Context, key string, rev Rev) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.items[key].rev != rev {
		return ErrConflict
	}
	delete(m.items, key)
	return nil
}

// Keys implements [Store].
func (m *Memory) Keys(_ context.Context, prefix string, visit func(key string) error) error {
	m.mu.Lock()
	keys := slices.Sorted(maps.Keys(m.items))
	m.mu.Unlock()
	for _, key := range keys {
		if !strings.HasPrefix(key, prefix) {
			continue
		}
		if err := visit(key); err != nil {
			return err
		}
	}
	return nil
}

// Aged implements [Store], at the cost of Keys.
func (m *Memory) Aged(ctx context.Context, prefix string, from, to time.Time, visit func(key string) error) error {
	return m.Keys(ctx, prefix, func(key string) error {
		m.mu.Lock()
		written := m.items[key].written
		m.mu.Unlock()
		if written.Before(from) || !written.Before(to) {
			return nil
		}
		return visit(key)
	})
}

// Close implements [Store].
func (*Memory) Close() error { return nil }
