package hub_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/cryptotest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/hub/internal/hubtest"
)

var (
	simSeed  = flag.Uint64("sim.seed", 1, "the simulation's first seed")
	simSeeds = flag.Uint64("sim.seeds", 4, "how many seeds to simulate")
)

const (
	simPlayers = 4
	simAudits  = 3
	simSteps   = 60 // between audits
)

// TestSimulation has a few players use the whole hub at random while their networks, the disk
// and the server fail. The seed decides every step, id and game; the order of goroutines
// within one instant is the scheduler's, so replay a rare failure with -count.
func TestSimulation(t *testing.T) {
	for seed := *simSeed; seed < *simSeed+*simSeeds; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Logf("to replay: go test ./hub -run TestSimulation -sim.seed=%d -sim.seeds=1", seed)
			cryptotest.SetGlobalRandom(t, seed)
			inBothModes(t, func(t *testing.T) { simulate(t, seed) })
		})
	}
}

// simulation is the players' side of a run: who they are, and all that they have asked.
type simulation struct {
	*server
	dice    *rand.Rand
	players []*simPlayer
	calls   []*call
	rooms   []string          // that anyone has had a seat in
	invites map[string]string // id to maker
	seeds   map[string]bool   // of all games found in the store
}

type simPlayer struct {
	id      string
	browser *hubtest.Browser
	tabs    []*tab // that the player believes are open
	allTabs []*tab
}

// call is a request that was sent.
type call struct {
	request
	tab  *tab
	id   int
	sent time.Time
}

func simulate(t *testing.T, seed uint64) {
	sim := &simulation{server: newServer(t), dice: rand.New(rand.NewPCG(seed, 0)), invites: map[string]string{}, seeds: map[string]bool{}}
	atRest := len(bubbleGoroutines())
	for range simPlayers {
		player := &simPlayer{browser: sim.Browser()}
		player.id = sim.connect(player).ID
		sim.players = append(sim.players, player)
	}
	for range simAudits {
		for range simSteps {
			sim.step()
			pass(instant)
			sim.learn()
		}
		sim.audit()
	}
	sim.checkNothingIsLeft(atRest)
}

// audit mends all faults, and checks everything once the hub has had time to recover.
func (sim *simulation) audit() {
	sim.disk.set(fault{})
	for _, tab := range sim.openTabs() {
		tab.Resume()
	}
	pass(slowestWrite + 4*time.Second)
	sim.learn()
	sim.checkAnswers()
	sim.checkSecrets()
	sim.checkViewsAgreeWithEachOther()
	sim.checkViewsAgreeWithTheServer()
	sim.checkRestartChangesNothing()
	sim.checkAcknowledged()
}

// connect opens a tab that watches some topics.
func (sim *simulation) connect(player *simPlayer, topics ...string) *tab {
	tab := player.browser.Tab()
	player.tabs, player.allTabs = append(player.tabs, tab), append(player.allTabs, tab)
	for _, topic := range topics {
		sim.send(tab, watch(topic))
	}
	return tab
}

func (sim *simulation) send(tab *tab, r request) {
	sim.calls = append(sim.calls, &call{request: r, tab: tab, sent: time.Now(), id: tab.Send(r)})
}

func (sim *simulation) openTabs() (tabs []*tab) {
	for _, player := range sim.players {
		tabs = append(tabs, player.tabs...)
	}
	return tabs
}

// learn forgets the tabs that have closed, and notes new rooms and invites.
func (sim *simulation) learn() {
	for _, player := range sim.players {
		player.tabs = slices.DeleteFunc(player.tabs, func(tab *tab) bool { return !tab.Connected() })
	}
	for _, tab := range sim.openTabs() {
		for _, room := range tab.Keys("me", "rooms") {
			if !slices.Contains(sim.rooms, room) {
				sim.rooms = append(sim.rooms, room)
			}
		}
		for _, id := range tab.Keys("me", "challenges") {
			if tab.Get("me", "challenges."+id+".to") == nil {
				sim.invites[id] = tab.Text("me", "challenges."+id+".from.id")
			}
		}
	}
}

// restartAndReconnect replaces each tab with one that watches the same topics.
func (sim *simulation) restartAndReconnect() {
	require.NoError(sim.t, sim.hub.Shutdown(context.Background()))
	sim.disk.set(fault{})
	sim.start()
	for _, player := range sim.players {
		old := player.tabs
		player.tabs = nil
		for _, tab := range old {
			tab.Drop()
			asked := len(sim.calls)
			sim.connect(player, tab.Topics()...)
			for _, c := range sim.calls[asked:] { // a room that is following its player takes a moment
				c.tab.Answer(c.id)
			}
			settle()
		}
	}
}

func (sim *simulation) checkAnswers() {
	for _, c := range sim.calls { // a tab itself fails the test at a second answer
		_, answered := c.tab.Answered(c.id)
		require.True(sim.t, answered || !c.tab.Connected(), "no answer to %v", c.request)
	}
}

func (sim *simulation) checkNothingIsLeft(atRest int) {
	for _, tab := range sim.openTabs() {
		tab.Drop()
	}
	pass(time.Minute)
	for _, gauge := range []string{"rooms", "players", "connections"} {
		require.Zero(sim.t, sim.metric(gauge), "%s are left over", gauge)
	}
	left := bubbleGoroutines()
	require.Len(sim.t, left, atRest, "goroutines are left over:\n%s", strings.Join(left, "\n\n"))
}

func bubbleGoroutines() []string {
	settle()
	stacks := make([]byte, 4<<20)
	all := strings.Split(string(stacks[:runtime.Stack(stacks, true)]), "\n\n")
	return slices.DeleteFunc(all, func(stack string) bool {
		return !strings.Contains(stack, "synctest bubble") || strings.Contains(stack, "created by github.com/nats-io/nats-server")
	})
}
