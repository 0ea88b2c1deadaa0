package client

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"

	"github.com/throwdown-games/throwdown/client/wire"
)

// Feed follows a view that the server keeps current. It holds only the newest,
// so a slow caller skips views and delays nobody. Each view is the caller's own copy.
//
// A feed outlasts a lost link, and wakes with a fresh view once it is back, even if nothing has changed.
type Feed[T any] struct {
	client *Client
	topic  *topic
	given  int64 // the version that Next last returned
	taken  int   // how many of the topic's events are behind it
	err    error // why this feed alone has ended
}

// newFeed is called with the client's lock held.
func newFeed[T any](c *Client, t *topic) *Feed[T] {
	t.feeds++
	return &Feed[T]{client: c, topic: t, taken: t.heard}
}

func subscribe[T any](ctx context.Context, c *Client, name string) (*Feed[T], error) {
	c.mu.Lock()
	if c.topics[name] == nil {
		c.topics[name] = newTopic(name)
	}
	f := newFeed[T](c, c.topics[name])
	c.mu.Unlock()

	_, err := insist(ctx, c.request, wire.Request{Op: "watch", Topic: name})
	if err == nil {
		_, err = f.newest()
	}
	err = cmp.Or(err, f.Err())
	if err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// ask makes a request on the feed's topic.
func (f *Feed[T]) ask(ctx context.Context, send requester, request wire.Request) error {
	if err := f.Err(); err != nil {
		return err
	}
	request.Topic = f.topic.name
	_, err := send(ctx, request)
	return err
}

// View returns the newest view without waiting, also while offline or after the feed has ended.
// A room's or a tournament's view shows the effect of each of its requests that has returned, and so does [Client.Me]'s of the client's.
func (f *Feed[T]) View() T {
	view, _ := f.newest() // Err reports a failure
	return view
}

func (f *Feed[T]) newest() (T, error) {
	f.client.mu.Lock()
	text := f.topic.view
	f.client.mu.Unlock()
	return f.decode(text)
}

func (f *Feed[T]) decode(text []byte) (view T, err error) {
	err = json.Unmarshal(text, &view)
	if err != nil {
		err = fmt.Errorf("the view is not a %T: %w", view, err)
		f.end(err)
	}
	return view, err
}

// Next waits for a view newer than the last that it returned; the first call returns at once.
// It fails with ctx's error, or with [Feed.Err] once the feed has ended.
func (f *Feed[T]) Next(ctx context.Context) (view T, err error) {
	for ctx.Err() == nil {
		text, changed, err := f.take()
		if err != nil {
			return view, err
		}
		if text != nil {
			return f.decode(text)
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
	return view, ctx.Err()
}

// take returns a view that Next has yet to give, or else a channel to wait on.
func (f *Feed[T]) take() (text []byte, changed <-chan struct{}, err error) {
	f.client.mu.Lock()
	defer f.client.mu.Unlock()
	if err := cmp.Or(f.err, f.topic.err); err != nil {
		return nil, nil, err
	}
	if f.given == f.topic.version {
		return nil, f.topic.changed, nil
	}
	f.given = f.topic.version
	return f.topic.view, nil, nil
}

// All yields what [Feed.Next] returns, until ctx or the feed ends.
func (f *Feed[T]) All(ctx context.Context) iter.Seq[T] {
	return func(yield func(T) bool) {
		for {
			if view, err := f.Next(ctx); err != nil || !yield(view) {
				return
			}
		}
	}
}

// Err returns nil while the feed runs. Then it returns [ErrClosed], [ErrGone], or why a view did not fit T.
func (f *Feed[T]) Err() error {
	f.client.mu.Lock()
	defer f.client.mu.Unlock()
	return cmp.Or(f.err, f.topic.err)
}

// Close ends the feed. Closing the last feed of a room stops watching it, which
// pauses Tetris and marks the player as away from a match. It may be called more than once.
func (f *Feed[T]) Close() { f.end(ErrClosed) }

func (f *Feed[T]) end(reason error) {
	c, t := f.client, f.topic
	c.mu.Lock()
	defer c.mu.Unlock()
	if f.err != nil || t.err != nil {
		return
	}
	f.err = reason
	t.signal()
	t.feeds--
	if t.feeds == 0 {
		c.drop(t, ErrClosed)
		c.unwatch(t.name)
	}
}
