package hub

import (
	"github.com/throwdown-games/throwdown/hub/internal/metrics"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// NewWrapped is New with something between the hub and its embedded store.
func NewWrapped(config Config, wrap func(store.Store) store.Store) (*Hub, error) {
	return start(config, func(m *metrics.Set) (store.Store, error) {
		bolt, err := store.OpenBolt(config.DataDir, m)
		if err != nil {
			return nil, err
		}
		return wrap(bolt), nil
	})
}
