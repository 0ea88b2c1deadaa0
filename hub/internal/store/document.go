package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/throwdown-games/throwdown/hub/internal/ids"
)

// Kind is one sort of document, of Go type T, kept under the keys "Name.id".
type Kind[T any] struct {
	Name string
	// Version is the format that this release writes, and the only one that it reads.
	Version int
}

type envelope[T any] struct {
	Version int `json:"version"`
	Data    *T  `json:"data"`
}

func (k Kind[T]) key(id string) string { return k.Name + "." + id }

// Get reads a document. Any text may be given as id.
func (k Kind[T]) Get(ctx context.Context, s Store, id string) (*T, Rev, error) {
	if !ids.Valid(id) {
		return nil, 0, ErrNotFound
	}
	value, rev, err := s.Get(ctx, k.key(id))
	if err != nil {
		return nil, 0, fmt.Errorf("%s: %w", k.key(id), err)
	}
	var stored envelope[T]
	err = json.Unmarshal(value, &stored)
	switch {
	case stored.Version > k.Version:
		return nil, 0, fmt.Errorf("%s: %w: format %d is from a newer release", k.key(id), ErrDamaged, stored.Version)
	case err != nil:
		return nil, 0, fmt.Errorf("%s: %w: %w", k.key(id), ErrDamaged, err)
	case stored.Version != k.Version || stored.Data == nil:
		return nil, 0, fmt.Errorf("%s: %w: no format version or no data", k.key(id), ErrDamaged)
	}
	return stored.Data, rev, nil
}

// Put replaces the document that has revision rev.
func (k Kind[T]) Put(ctx context.Context, s Store, id string, doc *T, rev Rev) (Rev, error) {
	value, err := json.Marshal(envelope[T]{k.Version, doc})
	if err != nil {
		return 0, err
	}
	return s.Put(ctx, k.key(id), value, rev)
}

// Delete removes the document that has revision rev.
func (k Kind[T]) Delete(ctx context.Context, s Store, id string, rev Rev) error {
	return s.Delete(ctx, k.key(id), rev)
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
		if rev, err = k.Put(ctx, s, id, doc, rev); !errors.Is(err, ErrConflict) {
			return doc, rev, err
		}
	}
}
