package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/store/boltfile"
)

// Checker returns what is wrong with the item under a key, and nil for a key that is not its own.
type Checker func(ctx context.Context, s Store, key string) error

// Check is the [Checker] that a document of this kind decodes.
func (k Kind[T]) Check(ctx context.Context, s Store, key string) error {
	id, own := k.ID(key)
	if !own {
		return nil
	}
	_, _, err := k.Get(ctx, s, id)
	return err
}

// ID returns the id in a key, and whether that is a key of this kind.
func (k Kind[T]) ID(key string) (string, bool) { return strings.CutPrefix(key, k.Key("")) }

// Check reads all of a store's file or a backup, reports each fault, and returns
// how many items it found. It returns an error if it could not look at them all.
func Check(ctx context.Context, path string, checkers []Checker, report func(fault error)) (items int, err error) {
	b, err := ReadBolt(path)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, b.Close()) }()
	faults, readable := boltfile.CheckPages(path)
	for _, fault := range faults {
		report(fault)
	}
	if !readable {
		return 0, errors.New("its pages are too damaged to read the items")
	}
	if err := b.checkLog(); err != nil {
		report(fmt.Errorf("the log of recent moves: %w", err))
	}
	err = b.Keys(ctx, "", func(key string) error {
		items++
		if err := b.checkItem(ctx, key, checkers); err != nil {
			report(err)
		}
		return nil
	})
	if errors.Is(err, ErrDamaged) && len(faults) > 0 { // which say more
		err = nil
	}
	return items, err
}

func (b *Bolt) checkLog() error {
	return b.view(func(t *tables) error {
		_, damage := readTails(t.log)
		return damage
	})
}

func (b *Bolt) checkItem(ctx context.Context, key string, checkers []Checker) error {
	if kind, id, _ := strings.Cut(key, "."); !ids.Valid(id) || strings.Trim(kind, "abcdefghijklmnopqrstuvwxyz") != "" {
		return fmt.Errorf("%.80q: %w: no item has such a key", key, ErrDamaged)
	}
	if _, _, err := b.Get(ctx, key); err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	for _, check := range checkers {
		if err := check(ctx, b, key); err != nil {
			return err
		}
	}
	if err := b.view(func(t *tables) error { return t.checkIndexed(key) }); err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	return nil
}

func (t *tables) checkIndexed(key string) error {
	if t.ages == nil {
		return nil
	}
	entry := ageKey(key, peekDated(key, t.items.get([]byte(key))).filed)
	if found, _ := t.ages.Cursor().Seek(entry); !bytes.Equal(found, entry) {
		return errors.New("it is not in the index, and will not expire until the store is compacted")
	}
	return nil
}
