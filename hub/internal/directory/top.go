package directory

import "slices"

// Top keeps the first few of many items, which for a lobby is much cheaper than sorting them all.
type Top[T any] struct {
	Limit int
	Order func(a, b T) int
	Items []T // in order
}

// Offer adds an item if it is among the first so far.
func (t *Top[T]) Offer(item T) {
	if len(t.Items) < t.Limit || t.Order(item, t.Items[t.Limit-1]) < 0 {
		at, _ := slices.BinarySearchFunc(t.Items, item, t.Order)
		t.Items = slices.Insert(t.Items, at, item)
		t.Items = t.Items[:min(len(t.Items), t.Limit)]
	}
}
