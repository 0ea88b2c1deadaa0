package simulation_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func TestStatePlusPatchesEqualsAFreshStateForEveryAudience(t *testing.T) {
	for seed := *simSeed; seed < *simSeed+*simSeeds; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			Scenario(t, func(t *testing.T, s *Server) {
				c := newCrowd(s, seed)
				for range 8 {
					for range 40 {
						c.step()
					}
					Pass(2 * time.Second)
					for _, player := range c.tabs {
						agreesWithAFreshTab(t, s, player)
					}
				}
			})
		})
	}
}

func agreesWithAFreshTab(t *testing.T, s *Server, player *Tab) {
	t.Helper()
	fresh := player.NewTab()
	defer fresh.Close()
	for _, topic := range player.Topics() {
		patched := player.View(topic)
		require.JSONEq(t, s.FreshView(player, fresh, topic), patched, topic)
	}
}

// crowd is a few players who act at random, and do not wait for their answers.
type crowd struct {
	*rand.Rand
	tabs  []*Tab
	rooms []string
}

func newCrowd(s *Server, seed uint64) *crowd {
	ada, bo, room := s.Match()
	c := &crowd{
		Rand:  rand.New(rand.NewPCG(seed, 0)),
		tabs:  []*Tab{ada, ada.NewTab(), bo, s.Spectator(room)},
		rooms: []string{room, PlayTetris(ada), bo.OK(Open("rpsls")).Topic},
	}
	for _, player := range c.tabs {
		for _, topic := range append([]string{"lobby"}, c.rooms...) {
			player.OK(Watch(topic))
		}
	}
	return c
}

func oneOf[T any](c *crowd, choices ...T) T { return choices[c.IntN(len(choices))] }

func (c *crowd) step() {
	i := c.IntN(len(c.tabs))
	player, room := c.tabs[i], oneOf(c, c.rooms...)
	switch roll := c.IntN(100); {
	case roll < 50:
		player.Send(c.move(player, room))
	case roll < 75:
		player.Send(oneOf(c, Watch(room), Watch(room), Unwatch(room), Start(room), Start(room), Restart(room)))
	case roll < 80:
		player.Send(Name(oneOf(c, "Ada", "Bo", "李雷", `"<&>"`)))
	case roll < 86:
		c.challenge(player, oneOf(c, c.tabs...))
	case roll < 87:
		player.Send(Leave(room))
	case roll < 89:
		player.Drop()
		c.tabs[i] = player.NewTab()
		for _, topic := range player.Topics() {
			c.tabs[i].Send(Watch(topic))
		}
	default:
		Pass(oneOf(c, Instant, 400*time.Millisecond, 3*time.Second, 21*time.Second))
	}
}

func (c *crowd) move(player *Tab, room string) Request {
	Settle()
	if round, inRounds := player.Get(room, "state.round").(float64); inRounds {
		return Pick(room, int(round), oneOf(c, "rock", "paper", "scissors", "lizard", "spock"))
	}
	return Act(room, oneOf(c, "left", "right", "right", "down"))
}

func (c *crowd) challenge(from, to *Tab) {
	id := from.Do(FirstTo(1+c.IntN(2), Challenge(to))).Challenge
	if room := to.Do(oneOf(c, Accept(id), Decline(id), Peek(id))).Topic; room != "" {
		c.rooms = append(c.rooms, room)
		from.Send(Watch(room))
		to.Send(Watch(room))
	}
}
