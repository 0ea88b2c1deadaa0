package alone

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/proc"
)

// server is a Throwdown that its trial stops.
type server struct {
	*proc.Server
	trial  *trial
	socket string
}

// serve returns nil if the trial has failed.
func (t *trial) serve(flags ...string) *server {
	process, err := proc.Start(t.ctx, proc.Throwdown(flags...))
	if err != nil {
		t.fail(err)
		return nil
	}
	s := &server{process, t, socketURL(process.URL)}
	t.servers = append(t.servers, s)
	return s
}

// socketURL takes a server's address, with or without its /ws.
func socketURL(url string) string {
	return strings.TrimSuffix(strings.TrimSuffix(url, "/"), "/ws") + "/ws"
}

func (s *server) openGames(n int) []*game {
	return gather(n, func() *game { return s.trial.openGame(s.socket) })
}

func (s *server) admin(path string) string {
	page, err := s.Admin(s.trial.ctx, path)
	s.trial.check(err)
	return string(page)
}

// figure returns the number that follows label on a line of an admin page.
func (s *server) figure(path, label string) float64 {
	_, rest, _ := strings.Cut(s.admin(path), "\n"+label+" ")
	text, _, _ := strings.Cut(rest, "\n")
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		s.trial.fail(fmt.Errorf("%s has no %s: %w", path, label, err))
	}
	return value
}

func (s *server) metric(name string) float64 { return s.figure("/metrics", name) }

// liveHeap is in bytes. It takes two collections to empty a sync.Pool.
func (s *server) liveHeap() float64 {
	const collect = "/debug/pprof/heap?gc=1&debug=1"
	s.admin(collect)
	return s.figure(collect, "# HeapAlloc =")
}

// bucket counts the observations of at most so many seconds.
type bucket struct{ seconds, count float64 }

func parseBuckets(page, name string) []bucket {
	var buckets []bucket
	for _, line := range regexp.MustCompile(name+`_bucket\{le="(.+)"\} (.+)`).FindAllStringSubmatch(page, -1) {
		seconds, _ := strconv.ParseFloat(line[1], 64) // Prometheus writes them with strconv
		count, _ := strconv.ParseFloat(line[2], 64)
		buckets = append(buckets, bucket{seconds, count})
	}
	return buckets
}

// p99From returns a function that gives the p99 of what a histogram has observed since this call.
func (s *server) p99From(histogram string) func() time.Duration {
	before := parseBuckets(s.admin("/metrics"), histogram)
	return func() time.Duration {
		p99, found := p99Between(before, parseBuckets(s.admin("/metrics"), histogram))
		if !found {
			s.trial.fail(fmt.Errorf("%s observed nothing", histogram))
		}
		return p99
	}
}

// p99Between interpolates within a bucket, as Prometheus does.
func p99Between(before, after []bucket) (time.Duration, bool) {
	if len(after) == 0 || len(after) != len(before) {
		return 0, false
	}
	added := []bucket{{}}
	for i, b := range after {
		added = append(added, bucket{b.seconds, b.count - before[i].count})
	}
	rank := 0.99 * added[len(after)].count
	at, _ := slices.BinarySearchFunc(added, rank, func(b bucket, rank float64) int { return cmp.Compare(b.count, rank) })
	if at == 0 {
		return 0, false
	}
	low, high := added[at-1], added[at]
	if !math.IsInf(high.seconds, 1) {
		low.seconds += (high.seconds - low.seconds) * (rank - low.count) / (high.count - low.count)
	}
	return time.Duration(low.seconds * float64(time.Second)), true
}

// busyFrom returns a function that gives the share of a core that the server has used since this call.
func (s *server) busyFrom() func() float64 {
	began, used := time.Now(), s.CPU()
	return func() float64 { return (s.CPU() - used).Seconds() / time.Since(began).Seconds() }
}

// profile takes a CPU profile of the next d, if the trial wants one. The function that it returns waits for that, and adds a heap profile.
func (s *server) profile(name string, d time.Duration) func() {
	finish := s.Profile(s.trial.ctx, s.trial.profiles, name, d)
	return func() { s.trial.check(finish()) }
}
