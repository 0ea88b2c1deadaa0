package tournament

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"net/netip"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

const (
	// codeAlphabet has no vowel to make a word, and no two signs that look alike or rhyme.
	codeAlphabet = "CFHKLMQRWXY34679"
	codeLength   = 6

	// An address gets more wrong codes in a minute than a player does, since a whole class may share it.
	guessesPerPlayer, guessesPerAddress = 10, 100
)

// code is stored under the id that is derived from its text.
type code struct {
	Tournament string `json:"tournament"`
}

var codes = store.Kind[code]{Name: "code", Version: 1}

// CleanCode returns a code as it was made, and whether it could have been.
func CleanCode(typed string) (clean string, valid bool) {
	clean = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToUpper(r)
		}
		return -1
	}, norm.NFKC.String(typed))
	return clean, len(clean) == codeLength && strings.Trim(clean, codeAlphabet) == ""
}

func (s *Service) reserveCode(ctx context.Context, id string) (string, error) {
	for {
		text := make([]byte, codeLength)
		rand.Read(text)
		for i, b := range text {
			text[i] = codeAlphabet[int(b)%len(codeAlphabet)]
		}
		if _, err := codes.Put(ctx, s.Store, ids.Derive(string(text)), &code{id}, 0); !errors.Is(err, store.ErrConflict) {
			return string(text), err
		}
	}
}

// Find returns the tournament that has a code, unless whoever asks has guessed wrong too often.
func (s *Service) Find(ctx context.Context, typed, player string, address netip.Addr) (id string, err error) {
	limits := map[any]int{player: guessesPerPlayer}
	if address.IsValid() && !address.IsLoopback() {
		network, _ := address.Prefix(min(64, address.BitLen()))
		limits[network] = guessesPerAddress
	}
	if s.guesses.spent(limits) {
		return "", wire.ErrRateLimited.Errorf("That is too many wrong codes. Wait a minute, and try again.")
	}
	clean, _ := CleanCode(typed)
	found, _, err := codes.Get(ctx, s.Store, ids.Derive(clean))
	if errors.Is(err, store.ErrNotFound) {
		s.guesses.count(limits)
		return "", wire.ErrNotFound.Errorf("No tournament has that code. A code is %d letters and digits.", codeLength)
	} else if err != nil {
		return "", err
	}
	return found.Tournament, nil
}

// guesses counts the wrong codes of each player and network, for a minute from their first.
type guesses struct {
	mu       sync.Mutex
	tallies  map[any]tally
	prunedAt time.Time
}

type tally struct {
	wrong int
	since time.Time
}

func (t tally) lapsed() bool { return time.Since(t.since) >= time.Minute }

func (g *guesses) spent(limits map[any]int) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	for who, limit := range limits {
		if t := g.tallies[who]; t.wrong >= limit && !t.lapsed() {
			return true
		}
	}
	return false
}

func (g *guesses) count(limits map[any]int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.tallies == nil {
		g.tallies = map[any]tally{}
	}
	if time.Since(g.prunedAt) >= time.Minute {
		g.prunedAt = time.Now()
		maps.DeleteFunc(g.tallies, func(_ any, t tally) bool { return t.lapsed() })
	}
	for who := range limits {
		t := g.tallies[who]
		if t.lapsed() {
			t = tally{since: time.Now()}
		}
		t.wrong++
		g.tallies[who] = t
	}
}
