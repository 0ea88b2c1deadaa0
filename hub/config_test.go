package hub_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/throwdown-games/throwdown/hub"
)

func TestABadConfigIsRefusedWithItsCause(t *testing.T) {
	for cause, spoil := range map[string]func(*hub.Config){
		"no games":       func(c *hub.Config) { c.Games = nil },
		"two games":      withGame(&tally{}),
		`"chess"`:        func(c *hub.Config) { c.DefaultGame = "chess" },
		`"go"`:           func(c *hub.Config) { c.Listed = []string{"go"} },
		"seats":          func(c *hub.Config) { c.Games[0] = &tally{seats: 1} },
		"negative":       func(c *hub.Config) { c.Grace = -grace },
		"public URL":     func(c *hub.Config) { c.PublicURL = "ftp://games.test" },
		"allowed origin": func(c *hub.Config) { c.AllowOrigins = []string{"https://"} },
	} {
		config := hub.Config{DataDir: t.TempDir()}
		withGame(&tally{seats: 2})(&config)
		spoil(&config)
		_, err := hub.New(config)
		assert.ErrorContains(t, err, cause)
	}
}
