package simulation_test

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
	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

var (
	simSeed  = flag.Uint64("sim.seed", 1, "the simulation's first seed")
	simSeeds = flag.Uint64("sim.seeds", 2, "how many seeds to simulate")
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
			t.Logf("to replay: go test ./hub/scenarios/simulation -run TestSimulation -sim.seed=%d -sim.seeds=1", seed)
			cryptotest.SetGlobalRandom(t, seed)
			InBothModes(t, func(t *testing.T) { simulate(t, seed) })
		})
	}
}

// simulation is the players' side of a run: who they are, and all that they have asked.
type simulation struct {
	*Server
	dice    *rand.Rand
	players []*simPlayer
	calls   []*call
	rooms   []string          // that anyone has had a seat in
	invites map[string]string // id to maker
	seeds   map[string]bool   // of all games found in the store
	hosted  map[string]bool   // the rooms that have a host
	results map[string]result // of matches, by record, as anyone has seen them
}

type simPlayer struct {
	id      string
	browser *hubtest.Browser
	tabs    []*Tab // that the player believes are open
	allTabs []*Tab
}

// call is a request that was sent.
type call struct {
	Request
	tab  *Tab
	id   int
	sent time.Time
}

func simulate(t *testing.T, seed uint64) {
	sim := &simulation{
		Server: NewServer(t, WithParties, WithGame(quickBattle)), dice: rand.New(rand.NewPCG(seed, 0)),
		invites: map[string]string{}, seeds: map[string]bool{}, hosted: map[string]bool{}, results: map[string]result{},
	}
	atRest := len(bubbleGoroutines())
	for range simPlayers {
		player := &simPlayer{browser: sim.Browser()}
		player.id = sim.connect(player).ID
		sim.players = append(sim.players, player)
	}
	for range simAudits {
		sim.gather()
		for range simSteps {
			sim.step()
			Pass(Instant)
			sim.learn()
		}
		sim.audit()
	}
	t.Logf("%d rooms with a host, %d results", len(sim.hosted), len(sim.results))
	sim.checkNothingIsLeft(atRest)
}

// audit mends all faults, and checks everything once the hub has had time to recover.
func (sim *simulation) audit() {
	sim.Disk.Set(Fault{})
	for _, tab := range sim.openTabs() {
		tab.Resume()
	}
	Pass(slowestWrite + 4*time.Second)
	sim.learn()
	sim.checkAnswers()
	sim.checkSecrets()
	sim.checkViewsAgreeWithEachOther()
	sim.checkViewsAgreeWithTheServer()
	sim.checkRestartChangesNothing()
	sim.checkAcknowledged()
	sim.checkResultsStand()
}

// connect opens a tab that watches some topics.
func (sim *simulation) connect(player *simPlayer, topics ...string) *Tab {
	tab := player.browser.Tab()
	player.tabs, player.allTabs = append(player.tabs, tab), append(player.allTabs, tab)
	for _, topic := range topics {
		sim.send(tab, Watch(topic))
	}
	return tab
}

func (sim *simulation) send(tab *Tab, r Request) {
	sim.calls = append(sim.calls, &call{Request: r, tab: tab, sent: time.Now(), id: tab.Send(r)})
}

func (sim *simulation) openTabs() (tabs []*Tab) {
	for _, player := range sim.players {
		tabs = append(tabs, player.tabs...)
	}
	return tabs
}

// learn forgets the tabs that have closed, and notes new rooms, invites and results.
func (sim *simulation) learn() {
	sim.learnOfParties()
	for _, player := range sim.players {
		player.tabs = slices.DeleteFunc(player.tabs, func(tab *Tab) bool { return !tab.Connected() })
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
	require.NoError(sim.T, sim.Hub.Shutdown(context.Background()))
	sim.Disk.Set(Fault{})
	sim.Start()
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
			Settle()
		}
	}
}

func (sim *simulation) checkAnswers() {
	for _, c := range sim.calls { // a tab itself fails the test at a second answer
		_, answered := c.tab.Answered(c.id)
		require.True(sim.T, answered || !c.tab.Connected(), "no answer to %v", c.Request)
	}
}

func (sim *simulation) checkNothingIsLeft(atRest int) {
	for _, tab := range sim.openTabs() {
		tab.Drop()
	}
	Pass(time.Minute)
	for waited := 0; waited < 60 && sim.Metric("rooms") > 0; waited++ { // bots finish a game that is left to them, for ten minutes at most
		Pass(10 * time.Second)
	}
	for _, gauge := range []string{"rooms", "players", "connections"} {
		require.Zero(sim.T, sim.Metric(gauge), "%s are left over", gauge)
	}
	left := bubbleGoroutines()
	require.Len(sim.T, left, atRest, "goroutines are left over:\n%s", strings.Join(left, "\n\n"))
}

func bubbleGoroutines() []string {
	Settle()
	stacks := make([]byte, 4<<20)
	all := strings.Split(string(stacks[:runtime.Stack(stacks, true)]), "\n\n")
	return slices.DeleteFunc(all, func(stack string) bool {
		idleWorker := strings.Contains(stack, "loop.(*Pool).work") && !strings.Contains(stack, "loop.(*Pool).runNext") // of which a pool keeps a few
		return idleWorker || !strings.Contains(stack, "synctest bubble") || strings.Contains(stack, "created by github.com/nats-io/nats-server")
	})
}
