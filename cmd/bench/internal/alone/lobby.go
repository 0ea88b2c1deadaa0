package alone

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
)

// measureLobby plays the same games with the lobby empty and then full, three
// times over, and compares the medians of their p99s.
func measureLobby(t *trial, scale float64, d time.Duration) []Row {
	s := t.serve()
	if s == nil {
		return nil
	}
	games := s.openGames(scaled(100, scale))
	t.startGames(games, time.Second)
	p99 := func() time.Duration {
		var took delays
		t.playGames(games, d, &took)
		return percentile(took.take(), 99)
	}

	size, turnover := scaled(10000, scale), scaled(100, scale)
	var empty, full delays
	var patches float64
	const repeats = 3
	for range repeats {
		empty.add(p99())
		crowd := gather(size, s.enterLobby)
		t.rest(time.Second) // the rush of arrivals is not what is measured
		var turning sync.WaitGroup
		turning.Go(func() { patches += s.turnOver(crowd, turnover, d) / repeats })
		full.add(p99())
		turning.Wait()
		for _, c := range crowd {
			c.drop()
		}
		s.awaitConnections(len(games))
		t.rest(time.Second)
	}

	if patches == 0 {
		t.fail(errors.New("the lobby sent no patches"))
	}
	without, with := empty.take(), full.take()
	rise := percentile(with, 50) - percentile(without, 50)
	return []Row{
		goal(fmt.Sprintf("rise in a game's p99 with %d in the lobby, %d coming and going a second", size, turnover),
			millis(rise), "at most 2 ms", rise <= 2*time.Millisecond),
		note("p99, move to answer, lobby empty", spread(without)),
		note("p99, move to answer, lobby full", spread(with)),
		note("lobby patches delivered per player-second", fmt.Sprintf("%.2f", patches)),
	}
}

func (s *server) awaitConnections(atMost int) {
	for end := time.Now().Add(patience); s.trial.running() && s.metric("throwdown_connections") > float64(atMost); {
		s.trial.rest(100 * time.Millisecond)
		if time.Now().After(end) {
			s.trial.fail(errors.New("the server keeps connections that were dropped"))
		}
	}
}

func spread(sorted []time.Duration) string {
	return fmt.Sprintf("%s (%s to %s)", millis(percentile(sorted, 50)), millis(slices.Min(sorted)), millis(slices.Max(sorted)))
}

func (s *server) enterLobby() *conn {
	c := s.trial.connect(s.socket)
	c.watch(wire.TopicLobby)
	c.frames.Store(0)
	return c
}

// turnOver replaces the crowd's oldest members with new players for d, and
// returns how many frames a member got each second.
func (s *server) turnOver(crowd []*conn, perSecond int, d time.Duration) float64 {
	var (
		mu       sync.Mutex
		frames   int64
		arriving sync.WaitGroup
	)
	for _, c := range crowd {
		c.frames.Store(0)
	}
	began := time.Now()
	s.trial.schedule(float64(perSecond), d, func(i int) {
		arriving.Go(func() {
			newcomer := s.enterLobby()
			mu.Lock()
			oldest := crowd[i%len(crowd)]
			crowd[i%len(crowd)] = newcomer
			frames += oldest.frames.Load()
			mu.Unlock()
			// If each left just as another came, the lobby would not change, and would send nothing.
			s.trial.rest(rand.N(2 * time.Second)) //nolint:gosec // jitter is no secret
			oldest.leave()
		})
	})
	arriving.Wait()
	for _, c := range crowd {
		frames += c.frames.Load()
	}
	return float64(frames) / float64(len(crowd)) / time.Since(began).Seconds()
}
