package main

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
)

// THROWDOWN_KILLS and THROWDOWN_SEED choose a longer or another run. The seed
// fixes when the kills come and what players choose, but not the server's draws or the scheduler's.
func TestNothingThatWasSeenIsLostToKill9(t *testing.T) {
	data := t.TempDir()
	crashTest(t, func() (string, func()) {
		s := serve(t, nil, "--data", data, "--tick", "20ms") // a game of Tetris must well outlast the second that it may lose
		return s.url, func() {
			require.NoError(t, s.Process.Kill())
			require.EqualError(t, s.Wait(), "signal: killed", "log: %s", &s.log)
		}
	})
}

func TestNobodyForfeitsForTheTimeThatTheServerWasDown(t *testing.T) {
	data := t.TempDir()
	s := serve(t, nil, "--data", data, "--grace", "3s")
	a, b := newTab(t, s.url), newTab(t, s.url)
	room, _ := startMatch(t, a, b)
	a.must(t, picking(room, "rock", 1))
	b.must(t, inRoom("unwatch", room))
	secondsLeft := func() int { return viewOf[wire.Room[any]](a, room).Seats["b"].ForfeitIn }
	require.NoError(t, a.await(func() bool { return secondsLeft() == 2 }))
	require.NoError(t, s.Process.Kill())
	_ = s.Wait()

	s = serve(t, nil, "--data", data, "--grace", "3s")
	a.connect(t, s.url)
	b.connect(t, s.url)
	a.must(t, inRoom("watch", room))
	assert.Equal(t, 3, secondsLeft(), "the clock starts afresh")
	b.must(t, inRoom("watch", room))
	b.must(t, picking(room, "paper", 1))
	assert.Equal(t, "b", viewOf[wire.Room[any]](b, room).Winner)
}

// actor is some players who play until the server dies, and remember what they saw.
type actor interface {
	// resume connects to a server that has just started, and checks it against all that they saw.
	resume(l *ledger, url string)
	// step makes one move.
	step(rng *rand.Rand) error
	// settle reads what the dead server had sent.
	settle()
}

// crashTest kills servers under play. Start brings one up on the same store, and is the only source of addresses.
func crashTest(t *testing.T, start func() (url string, kill func())) {
	kills, seed := envNumber(t, "THROWDOWN_KILLS", "10"), envNumber(t, "THROWDOWN_SEED", "1")
	rng := rand.New(rand.NewPCG(seed, 0))
	l := newLedger(t)
	url, kill := start()
	actors := []actor{
		newRenamer(t, url), newRenamer(t, url), newStacker(t, url), newStacker(t, url),
		newTable(t, url, "rpsls", 1), newTable(t, url, "rps", 1), newTable(t, url, "rpsls", 2), newTable(t, url, "rps", 2),
	}
	for {
		for _, a := range actors {
			a.resume(l, url)
		}
		l.checkRecords(url, l.kills == kills)
		if l.kills == kills || t.Failed() {
			break
		}
		playUntilKilled(l, actors, rng, kill)
		url, kill = start()
	}
	t.Logf("seed %d: %d kills, %d facts checked, %d lost: %v", seed, l.kills, l.total, l.lost, l.checked)
	for _, kind := range []string{"name", "solo game", "match", "accepted challenge", "Tetris board", "Tetris pause", "record"} {
		assert.NotZero(t, l.checked[kind], "no %s was checked", kind)
	}
}

func playUntilKilled(l *ledger, actors []actor, rng *rand.Rand, kill func()) {
	var playing sync.WaitGroup
	stepped := make(chan struct{})
	for _, a := range actors {
		own := rand.New(rand.NewPCG(rng.Uint64(), 0))
		playing.Go(func() {
			if refusal, refused := errors.AsType[*wire.Error](playOn(a, own, stepped)); refused {
				l.t.Error(refusal)
			}
			a.settle()
		})
	}
	<-time.After(time.Duration(rng.IntN(1800)) * time.Millisecond)
	if rng.IntN(2) == 0 { // just after an answer, a save that lags behind it has had the least time
		select {
		case <-stepped:
		case <-time.After(tabPatience):
			l.t.Error("nobody is playing")
		}
	}
	l.kills, l.killedAt = l.kills+1, time.Now()
	kill()
	playing.Wait()
}

// playOn keeps within the limits on requests, so any refusal is a fault.
func playOn(a actor, rng *rand.Rand, stepped chan<- struct{}) error {
	for pace := time.Tick(20 * time.Millisecond); ; <-pace {
		if err := a.step(rng); err != nil {
			return err
		}
		select {
		case stepped <- struct{}{}:
		default:
		}
	}
}

func envNumber(t *testing.T, name, fallback string) uint64 {
	n, err := strconv.ParseUint(cmp.Or(os.Getenv(name), fallback), 10, 64)
	require.NoError(t, err, name)
	return n
}

// ledger counts the facts that were checked after kills, and those that were lost.
type ledger struct {
	t           *testing.T
	mu          sync.Mutex // for check and expectRecord, and for kills while those are in use
	kills       uint64
	killedAt    time.Time
	checked     map[string]int
	total, lost int
	records     map[string]bool // true once verified
}

func newLedger(t *testing.T) *ledger {
	return &ledger{t: t, checked: map[string]int{}, records: map[string]bool{}}
}

func (l *ledger) check(kind string, holds bool, saw, found any) {
	l.t.Helper()
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.kills > 0 {
		l.checked[kind]++
		l.total++
	}
	if !holds {
		l.lost++
		l.t.Errorf("kill %d lost a %s:\n  saw %+v\nfound %+v", l.kills, kind, saw, found)
	}
}

func (l *ledger) expectRecord(id string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if id != "" && !l.records[id] {
		l.records[id] = false
	}
}

func (l *ledger) checkRecords(url string, oldOnesToo bool) {
	for id, verified := range l.records {
		if !verified || oldOnesToo {
			status, body := get(l.t, url+"/api/records/"+id)
			_, err := verify(strings.NewReader(body))
			l.check("record", status == http.StatusOK && err == nil, id, []any{status, err})
			l.records[id] = true
		}
	}
}

// renamer is a player who keeps changing their name.
type renamer struct {
	*tab
	id, seen, asked string
}

func newRenamer(t *testing.T, url string) *renamer {
	c := newTab(t, url)
	return &renamer{tab: c, id: c.me().ID, seen: c.me().Name}
}

func (r *renamer) resume(l *ledger, url string) {
	r.connect(l.t, url)
	me := r.me()
	l.check("name", me.ID == r.id && (me.Name == r.seen || me.Name == r.asked), r.seen, me)
	r.seen = me.Name
}

func (r *renamer) step(rng *rand.Rand) error {
	if rng.IntN(3) > 0 {
		return nil
	}
	r.asked = "Ada " + strconv.Itoa(rng.IntN(1e9))
	_, err := r.ask(renaming(r.asked))
	return err
}

func (r *renamer) settle() {
	_ = r.drain()
	r.seen = r.me().Name
}
