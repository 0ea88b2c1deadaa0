// Package top picks the first few of many items.
package top

import "slices"

// List keeps the first few of many items, which for a lobby is much cheaper than sorting them all.
type List[T any] struct {
	Limit int
	Order func(a, b T) int
	Items []T // in order
}

// Offer adds an item if it is among the first so far.
func (t *List[T]) Offer(item T) {
	if len(t.Items) < t.Limit || (t.Limit > 0 && t.Order(item, t.Items[t.Limit-1]) < 0) {
		at, _ := slices.BinarySearchFunc(t.Items, item, t.Order)
		t.Items = slices.Insert(t.Items, at, item)
		t.Items = t.Items[:min(len(t.Items), t.Limit)]
	}
}
