package battle

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/throwdown-games/throwdown/engine"
)

// style is how a seat is played: it is asked as a bot is.
type style func(view any, seat engine.Seat, rng *rand.Rand) (engine.Input, time.Duration)

var bot style = game{time.Second}.Bot

// careful never misjudges a place.
func careful(view any, seat engine.Seat, rng *rand.Rand) (engine.Input, time.Duration) {
	in, wait := bot(view, seat, rng)
	if b := view.(*View).Boards[seat]; in.Move != "" {
		in.Move = BestMove(b.Rows, b.Piece)
	}
	return in, wait
}

// slow is a style at a fraction of its pace.
func slow(s style, times int) style {
	return func(view any, seat engine.Seat, rng *rand.Rand) (engine.Input, time.Duration) {
		in, wait := s(view, seat, rng)
		return in, wait * time.Duration(times)
	}
}

// staller places its pieces well, and lets each take as long as it can.
func staller(view any, seat engine.Seat, rng *rand.Rand) (engine.Input, time.Duration) {
	in, wait := careful(view, seat, rng)
	if in.Move == "down" {
		return engine.Input{}, time.Second / 2
	}
	return in, wait
}

func idler(any, engine.Seat, *rand.Rand) (engine.Input, time.Duration) {
	return engine.Input{}, time.Hour
}

// playOut plays a game to its end, with a style for each seat.
func playOut(seed byte, options engine.Options, styles ...style) *engine.Session {
	s := engine.Start(New(0), engine.Setup{Seats: len(styles), Options: options}, engine.Seed{seed})
	rng := rand.New(rand.NewPCG(uint64(seed), 0))
	next := make([]time.Duration, len(styles))
	for now := time.Second; !s.Result().Over; now += time.Second {
		for i, play := range styles {
			for seat := engine.SeatAt(i); next[i] < now && s.Playing(seat); {
				in, wait := play(s.View(seat), seat, rng)
				in.Kind, in.Seat = engine.Move, seat
				_, _ = s.Step(in) // no move is a refused one
				next[i] += wait
			}
		}
		_, _ = s.Step(engine.Input{Kind: engine.Tick})
	}
	return s
}

// series plays a game for each of so many seeds. It returns their lengths in order, and each seat's wins.
func series(games byte, options engine.Options, styles ...style) (ticks []int, wins map[engine.Seat]int) {
	wins = map[engine.Seat]int{}
	for seed := range games {
		s := playOut(seed, options, styles...)
		ticks = append(ticks, s.View(engine.Spectator).(*View).Ticks)
		wins[s.Result().Winner]++
	}
	slices.Sort(ticks)
	return ticks, wins
}

var fast = engine.Options{fastFloor: 1}

var contests = []struct {
	name    string
	options engine.Options
	styles  []style
}{
	{"2 bots", nil, []style{bot, bot}},
	{"8 bots", nil, slices.Repeat([]style{bot}, 8)},
	{"careful against a bot", nil, []style{careful, bot}},
	{"careful against half the pace", nil, []style{careful, slow(careful, 2)}},
	{"careful against a staller", nil, []style{careful, staller}},
	{"2 stallers", nil, []style{staller, staller}},
	{"4 bots on a fast floor", fast, slices.Repeat([]style{bot}, 4)},
	{"careful against a staller on a fast floor", fast, []style{careful, staller}},
}

// BenchmarkBalance gives the figures in docs/rules.md.
func BenchmarkBalance(b *testing.B) {
	const games = 200
	for _, contest := range contests {
		b.Run(contest.name, func(b *testing.B) {
			for b.Loop() {
				ticks, wins := series(games, contest.options, contest.styles...)
				b.ReportMetric(float64(ticks[games/2]), "median-ticks")
				b.ReportMetric(float64(ticks[games-1]), "most-ticks")
				for i := range contest.styles {
					b.ReportMetric(100*float64(wins[engine.SeatAt(i)])/games, "%wins-"+string(engine.SeatAt(i)))
				}
			}
		})
	}
}

func TestAGameOfBotsLastsOneToThreeMinutes(t *testing.T) {
	for _, seats := range []int{2, 8} {
		ticks, _ := series(2, nil, slices.Repeat([]style{bot}, seats)...)
		assert.GreaterOrEqual(t, ticks[0], 60)
		assert.LessOrEqual(t, ticks[1], 180)
	}
}

func TestAFastFloorEndsAGameWithinAMinute(t *testing.T) {
	ticks, _ := series(4, fast, bot, careful, staller, idler)
	assert.GreaterOrEqual(t, ticks[0], 30)
	assert.LessOrEqual(t, ticks[3], 60)
}

func TestPlayingWellAndFastBeatsWaiting(t *testing.T) {
	_, wins := series(12, nil, careful, staller)
	assert.Greater(t, wins["a"], wins["b"])
	_, wins = series(4, nil, idler, bot)
	assert.Equal(t, map[engine.Seat]int{"b": 4}, wins)
}

// Four equal boards clear at one tick, which is when the order of the seats could matter.
func TestNoSeatIsFavoured(t *testing.T) {
	const games = 400
	attacked := map[engine.Seat]int{}
	for seed := range games {
		s := engine.Start(New(0), engine.Setup{Seats: 4}, engine.Seed{byte(seed), byte(seed >> 8)})
		g := table{s, s.View(engine.Spectator).(*View), t}
		for seat := range g.Boards {
			g.poise(seat, "LLLLLLLLL.", 1)
		}
		g.tick(1)
		for seat, b := range g.Boards {
			attacked[seat] += len(b.Incoming)
		}
	}
	for seat, attacks := range attacked {
		assert.InEpsilon(t, games, attacks, 0.05, "seat %s", seat)
	}
}
