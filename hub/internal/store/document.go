package store

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/throwdown-games/throwdown/hub/internal/ids"
)

// Kind is one sort of document, of Go type T, kept under the keys "Name.id".
type Kind[T any] struct {
	Name string
	// Version is the format that this release writes, and the newest that it reads. T must decode all earlier ones.
	Version int
}

type envelope[T any] struct {
	Version int `json:"version"`
	Data    *T  `json:"data"`
}

// Key returns where a document is kept.
func (k Kind[T]) Key(id string) string { return k.Name + "." + id }

// Get reads a document. Any text may be given as id.
func (k Kind[T]) Get(ctx context.Context, s Store, id string) (*T, Rev, error) {
	if !ids.Valid(id) {
		return nil, 0, ErrNotFound
	}
	var doc *T
	value, rev, err := s.Get(ctx, k.Key(id))
	if err == nil {
		doc, err = k.Decode(value)
	}
	if err != nil {
		return nil, 0, fmt.Errorf("%s: %w", k.Key(id), err)
	}
	return doc, rev, nil
}

// Decode reads a document from its stored form.
func (k Kind[T]) Decode(value []byte) (*T, error) {
	var stored envelope[T]
	value, appended, _ := bytes.Cut(value, []byte("\n"))
	err := json.Unmarshal(value, &stored)
	switch {
	case stored.Version > k.Version:
		return nil, fmt.Errorf("%w: format %d is from a newer release", ErrDamaged, stored.Version)
	case err != nil:
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	case stored.Version < 1 || stored.Data == nil:
		return nil, fmt.Errorf("%w: no format version or no data", ErrDamaged)
	}
	if extensible, is := any(stored.Data).(Extensible); is {
		extensible.Extend(appended)
	}
	return stored.Data, nil
}

// Extensible is a document that takes what has been appended to it. Its stored form ends in a line break, and the appended bytes follow.
type Extensible interface{ Extend(appended []byte) }

// Encode returns a document's stored form.
func (k Kind[T]) Encode(doc *T) ([]byte, error) {
	value, err := json.Marshal(envelope[T]{k.Version, doc})
	if _, is := any(doc).(Extensible); is {
		value = append(value, '\n')
	}
	return value, err
}

// Put replaces the document that has revision rev.
func (k Kind[T]) Put(ctx context.Context, s Store, id string, doc *T, rev Rev) (Rev, error) {
	value, err := k.Encode(doc)
	if err != nil {
		return 0, err
	}
	return s.Put(ctx, k.Key(id), value, rev)
}

// Delete removes the document that has revision rev.
func (k Kind[T]) Delete(ctx context.Context, s Store, id string, rev Rev) error {
	return s.Delete(ctx, k.Key(id), rev)
}

// ErrUnchanged is how the function given to Update says that there is nothing to write.
var ErrUnchanged = errors.New("unchanged")

// Update applies change to a document, or to a zero one if there is none, and
// tries again whenever another writer gets there first. It returns the document as stored.
func (k Kind[T]) Update(ctx context.Context, s Store, id string, change func(*T) error) (*T, Rev, error) {
	for {
		doc, rev, err := k.Get(ctx, s, id)
		if errors.Is(err, ErrNotFound) {
			doc, err = new(T), nil
		}
		if err == nil {
			err = change(doc)
		}
		if errors.Is(err, ErrUnchanged) {
			return doc, rev, nil
		}
		if err != nil {
			return nil, 0, err
		}
		rev, err = k.Put(ctx, s, id, doc, rev)
		if !errors.Is(err, ErrConflict) {
			return doc, rev, err
		}
	}
}
