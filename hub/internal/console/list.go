package console

import (
	"net/http"
	"slices"
	"strings"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/names"
	"github.com/throwdown-games/throwdown/hub/internal/top"
)

const (
	maxListed = 100
	maxQuery  = 256 // bytes, which is the longest name
)

// list is the first few of Count items.
type list[T any] struct {
	Count int `json:"count"`
	Items []T `json:"items"`
	// Partial says that there may be more than were counted, since a node or the store took too long.
	Partial bool `json:"partial,omitempty"`
}

// shortlist builds a list from any number of items.
type shortlist[T any] struct {
	count   int
	first   top.List[T]
	partial bool
}

func newShortlist[T any](order func(a, b T) int) *shortlist[T] {
	return &shortlist[T]{first: top.List[T]{Limit: maxListed, Order: order, Items: []T{}}}
}

func (s *shortlist[T]) add(item T) {
	s.count++
	s.first.Offer(item)
}

func (s *shortlist[T]) list() list[T] {
	return list[T]{Count: s.count, Items: s.first.Items, Partial: s.partial}
}

// queryOf returns what a request searches for, folded.
func queryOf(r *http.Request) (string, error) {
	typed := strings.TrimSpace(r.URL.Query().Get("q"))
	if len(typed) > maxQuery {
		return "", wire.ErrBadRequest.Errorf("A search can take at most %d bytes.", maxQuery)
	}
	return names.Fold(typed), nil
}

// matches reports whether a query is an id, its tag as players see it ("#K3XF"), or part of one of the texts.
func matches(query, id string, texts ...string) bool {
	if query == "" || strings.EqualFold(query, id) || isTag(query, id) {
		return true
	}
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(names.Fold(text), query) })
}

func isTag(query, id string) bool {
	tag, is := strings.CutPrefix(query, "#")
	return is && strings.EqualFold(tag, id[max(0, len(id)-4):])
}

// trueFirst orders two items by a property.
func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
