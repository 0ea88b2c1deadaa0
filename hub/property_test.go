package hub_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestStatePlusPatchesEqualsAFreshStateForEveryAudience(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			scenario(t, func(t *testing.T, s *server) {
				c := newCrowd(s, seed)
				for range 8 {
					for range 40 {
						c.step()
					}
					pass(2 * time.Second)
					for _, player := range c.tabs {
						agreesWithAFreshTab(t, s, player)
					}
				}
			})
		})
	}
}

func agreesWithAFreshTab(t *testing.T, s *server, player *tab) {
	t.Helper()
	fresh := player.NewTab()
	defer fresh.Close()
	for _, topic := range player.Topics() {
		patched := player.View(topic)
		require.JSONEq(t, s.freshView(player, fresh, topic), patched, topic)
	}
}

// crowd is a few players who act at random, and do not wait for their answers.
type crowd struct {
	*rand.Rand
	tabs  []*tab
	rooms []string
}

func newCrowd(s *server, seed uint64) *crowd {
	ada, bo, room := s.match()
	c := &crowd{
		Rand:  rand.New(rand.NewPCG(seed, 0)),
		tabs:  []*tab{ada, ada.NewTab(), bo, s.spectator(room)},
		rooms: []string{room, playTetris(ada), bo.OK(open("rpsls")).Topic},
	}
	for _, player := range c.tabs {
		for _, topic := range append([]string{"lobby"}, c.rooms...) {
			player.OK(watch(topic))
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
		player.Send(oneOf(c, watch(room), watch(room), unwatch(room), start(room), start(room), restart(room)))
	case roll < 80:
		player.Send(name(oneOf(c, "Ada", "Bo", "李雷", `"<&>"`)))
	case roll < 86:
		c.challenge(player, oneOf(c, c.tabs...))
	case roll < 87:
		player.Send(leave(room))
	case roll < 89:
		player.Drop()
		c.tabs[i] = player.NewTab()
		for _, topic := range player.Topics() {
			c.tabs[i].Send(watch(topic))
		}
	default:
		pass(oneOf(c, instant, 400*time.Millisecond, 3*time.Second, 21*time.Second))
	}
}

func (c *crowd) move(player *tab, room string) request {
	settle()
	if round, inRounds := player.Get(room, "state.round").(float64); inRounds {
		return pick(room, int(round), oneOf(c, "rock", "paper", "scissors", "lizard", "spock"))
	}
	return act(room, oneOf(c, "left", "right", "right", "down"))
}

func (c *crowd) challenge(from, to *tab) {
	id := from.Do(firstTo(1+c.IntN(2), challenge(to))).Challenge
	if room := to.Do(oneOf(c, accept(id), decline(id), peek(id))).Topic; room != "" {
		c.rooms = append(c.rooms, room)
		from.Send(watch(room))
		to.Send(watch(room))
	}
}
