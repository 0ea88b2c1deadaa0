package core

import "slices"

// candidate is a player who is free.
type candidate struct {
	entrant int
	waited  int
	met     []int
}

type group []candidate

// repeats counts those who would meet an opponent of their last match.
func (g group) repeats() (count int) {
	for _, a := range g {
		for _, b := range g {
			if slices.Contains(a.met, b.entrant) {
				count++
			}
		}
	}
	return count
}

// pair groups neighbours in the standings, in which order they come, and then parts those who have just met.
func pair(free []candidate, size GroupSize) []group {
	count := min((len(free)+size.Best-1)/size.Best, len(free)/size.Min)
	playing, bench := sitOut(free, len(free)-min(len(free), count*size.Best))
	groups := make([]group, count)
	for i := range groups {
		members := (len(playing) + count - i - 1) / (count - i)
		groups[i], playing = playing[:members], playing[members:]
	}
	for i := range groups {
		for improved := true; improved && groups[i].repeats() > 0; {
			improved = trade(groups, i, bench)
		}
	}
	return groups
}

// sitOut benches those who have waited least, and of those the lowest placed.
func sitOut(free []candidate, count int) (playing, bench group) {
	playing = slices.Clone(free)
	for range count {
		at := 0
		for i, c := range playing {
			if c.waited <= playing[at].waited {
				at = i
			}
		}
		bench = append(bench, playing[at])
		playing = slices.Delete(playing, at, at+1)
	}
	return playing, bench
}

// trade swaps one of a group's members with the nearest player who makes for fewer repeats, and reports whether there was one.
func trade(groups []group, at int, bench group) bool {
	g := groups[at]
	for distance := 1; distance < len(groups); distance++ {
		for _, near := range []int{at + distance, at - distance} {
			if near < 0 || near >= len(groups) {
				continue
			}
			upper, lower := groups[min(at, near)], groups[max(at, near)]
			swapped := swap(upper, lower, func() int { return upper.repeats() + lower.repeats() })
			if swapped {
				return true
			}
		}
	}
	slices.SortStableFunc(g, func(a, b candidate) int { return b.waited - a.waited }) // so the longest wait is the last to be benched
	return swap(g, bench, g.repeats)
}

// swap makes the first exchange that lowers a cost, trying the end of one group against the start of the other first.
func swap(upper, lower group, cost func() int) bool {
	before := cost()
	for i := range slices.Backward(upper) {
		for j := range lower {
			upper[i], lower[j] = lower[j], upper[i]
			if cost() < before {
				return true
			}
			upper[i], lower[j] = lower[j], upper[i]
		}
	}
	return false
}
