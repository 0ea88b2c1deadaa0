package alone

import (
	"fmt"
	"sync"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
)

const (
	visitsPerSecond = 4
	// churnRest outlasts the 30 s for which a room stays in memory after its last watcher.
	churnRest = 40 * time.Second
)

// measureChurn compares a rested server before and after d of visits. A
// warm-up comes first, since the runtime and the maps keep the size that they grow to.
func measureChurn(t *trial, scale float64, d time.Duration) []Row {
	s := t.serve()
	if s == nil {
		return nil
	}
	perSecond := max(1, visitsPerSecond*scale)
	s.churn(perSecond, min(d, time.Minute))
	goroutinesBefore, heapBefore := s.atRest()
	s.profile("churn-before", 0)()
	busy := s.busyFrom()
	visits := s.churn(perSecond, d)
	share := busy()
	goroutines, heap := s.atRest()
	s.profile("churn-after", 0)()
	return []Row{
		goal(fmt.Sprintf("goroutines, before and after %v", d), fmt.Sprintf("%.0f to %.0f", goroutinesBefore, goroutines),
			"no more than before", goroutines <= goroutinesBefore),
		goal(fmt.Sprintf("live heap, before and after %v", d),
			fmt.Sprintf("%.0f to %.0f KiB (%s)", heapBefore/1024, heap/1024, growth(heapBefore, heap)), "at most +10%", heap <= 1.1*heapBefore),
		note("visits, each with 4 connections, 2 solo games, a match, a spectator and 2 renames",
			fmt.Sprintf("%d, core %s busy", visits, percent(share))),
	}
}

func (s *server) atRest() (goroutines, heap float64) {
	s.trial.rest(churnRest)
	return s.metric("go_goroutines"), s.liveHeap()
}

func (s *server) churn(perSecond float64, d time.Duration) (visits int) {
	var visiting sync.WaitGroup
	s.trial.schedule(perSecond, d, func(i int) {
		visits++
		visiting.Go(func() { s.visit(i) })
	})
	visiting.Wait()
	return visits
}

// visit brings three new players, who play, watch and go. Its number chooses among the ways to go.
func (s *server) visit(n int) {
	t := s.trial
	host, guest, spectator := t.openGame(s.socket), t.connect(s.socket), s.enterLobby()
	host.rename(fmt.Sprint("Host ", n))
	t.expect(host.call(wire.Request{Op: "start", Topic: host.room}), wire.Playing)
	spectator.watch(host.room)
	for range 3 {
		host.call(host.nextMove())
		t.rest(time.Second / movesPerSecond)
	}
	solo := match{room: guest.call(wire.Request{Op: "open", Game: "rpsls"}).topic}
	guest.call(solo.pick("spock", 1))

	host.drop()
	returned, err := t.dial(s.socket, host.cookie)
	t.check(err)
	m := newMatch(returned, guest, 1)
	spectator.watch(m.room)
	guest.rename(fmt.Sprint("Guest ", n))
	m.host.call(m.pick("rock", 1))
	switch n % 3 {
	case 0:
		t.expect(guest.call(m.pick("paper", 1)), wire.Over)
	case 1:
		guest.call(wire.Request{Op: "leave", Topic: m.room})
	default: // all go in mid-round
	}
	for _, c := range []*conn{m.host, guest, spectator} {
		if n%2 == 0 {
			c.leave()
		} else {
			c.drop()
		}
	}
}

func (c *conn) rename(name string) { c.call(wire.Request{Op: "name", Name: &name}) }
