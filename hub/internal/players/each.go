package players

import (
	"context"
	"errors"
	"time"

	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// eachStride is how many players are read between pauses, which leave the core to the games.
const eachStride = 128

// Each calls visit with every stored player who can be read, until ctx ends.
func (s *Service) Each(ctx context.Context, visit func(id string, p *Player)) error {
	read := 0
	return s.store.Keys(ctx, documents.Key(""), func(key string) error {
		read++
		if read%eachStride == 0 && !loop.Pause(ctx, time.Millisecond) {
			return ctx.Err()
		}
		id, _ := documents.ID(key)
		p, rev, err := s.Get(ctx, id)
		if err == nil && rev != 0 {
			visit(id, p)
		}
		if errors.Is(err, store.ErrDamaged) {
			return nil
		}
		return err
	})
}
