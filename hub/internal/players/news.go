package players

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// Subscriber is a player's connections to this node.
type Subscriber interface {
	// Update takes a revision of the player, and returns once they have been sent it or a newer one.
	Update(player *Player, rev store.Rev)
	// Probe says that the player has connected to another node. It must not wait.
	Probe()
}

type subscription struct {
	Subscriber
	count  int
	cancel func()
	// name spares a room that follows a connected player a read. It is empty until it is known.
	name    string
	nameRev store.Rev
}

// news goes only to the nodes that a player is connected to: a new revision or, without one, word of a new connection.
type news struct {
	Rev    store.Rev `json:"rev"`
	Player *Player   `json:"player"`
}

func subject(id string) string { return "player." + id }

// Subscribe passes each change to a player, wherever it is made, to one subscriber, until it has been cancelled as often.
func (s *Service) Subscribe(id string, subscriber Subscriber) (cancel func()) {
	s.subscribing.Lock()
	defer s.subscribing.Unlock()
	sub := s.subscription(id)
	if sub == nil {
		sub = &subscription{Subscriber: subscriber, cancel: s.backend.Subscribe(subject(id), func(message []byte) { s.receive(id, message) })}
		s.mu.Lock()
		s.subscriptions[id] = sub
		s.mu.Unlock()
	}
	sub.count++
	return func() {
		s.subscribing.Lock()
		defer s.subscribing.Unlock()
		sub.count--
		if sub.count == 0 {
			s.mu.Lock()
			delete(s.subscriptions, id)
			s.mu.Unlock()
			sub.cancel()
		}
	}
}

// Arrived is Get for a player who has just been subscribed to.
func (s *Service) Arrived(ctx context.Context, id string) (*Player, store.Rev, error) {
	player, rev, err := s.Get(ctx, id)
	if err == nil {
		s.learn(rename{id, player.NameOf(id), rev})
	}
	return player, rev, err
}

// Reconnected has the other nodes probe a player's connections.
func (s *Service) Reconnected(id string) { s.backend.Publish(subject(id), news{}) }

func (s *Service) subscription(id string) *subscription {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.subscriptions[id]
}

// Online reports whether a player is connected. It asks the other nodes about one whom it has not heard of.
func (s *Service) Online(ctx context.Context, id string) bool {
	found := s.backend.Find(id)
	return found.Here+found.Elsewhere > 0 || (ids.Valid(id) && s.backend.Subscribed(ctx, subject(id)))
}

func (s *Service) spread(id string, player *Player, rev store.Rev, renamed bool) {
	s.backend.Publish(subject(id), news{rev, player})
	if renamed {
		s.backend.Publish(renames, rename{id, player.NameOf(id), rev})
	}
	s.deliver(id, player, rev)
}

func (s *Service) receive(id string, message []byte) {
	var n news
	err := json.Unmarshal(message, &n)
	if n.Player != nil && err == nil {
		s.deliver(id, n.Player, n.Rev)
	} else if sub := s.subscription(id); sub != nil {
		sub.Probe()
	}
}

func (s *Service) deliver(id string, player *Player, rev store.Rev) {
	s.learn(rename{id, player.NameOf(id), rev})
	if sub := s.subscription(id); sub != nil {
		sub.Update(player, rev)
	}
}

// Refresh reads a player, for those on this node who subscribe to them or follow their name.
func (s *Service) Refresh(ctx context.Context, id string) error {
	player, rev, err := s.Get(ctx, id)
	if err == nil {
		s.deliver(id, player, rev)
	}
	return err
}

// Missed says that news may have been lost, so that every player who matters here is read again. It does not wait.
func (s *Service) Missed() { loop.Signal(s.missed) }

func (s *Service) catchUp(ctx context.Context) {
	for loop.Await(ctx, s.missed) {
		s.mu.Lock()
		unread := slices.AppendSeq(slices.Collect(maps.Keys(s.followed)), maps.Keys(s.subscriptions))
		s.mu.Unlock()
		for _, id := range slices.Compact(slices.Sorted(slices.Values(unread))) {
			persist(ctx, func(ctx context.Context) error { return s.Refresh(ctx, id) })
		}
	}
}
