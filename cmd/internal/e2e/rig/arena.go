package rig

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/time/rate"

	"github.com/throwdown-games/throwdown/client"
	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/rpsls"
)

// Arena is a running tournament of short matches, whose players reconnect by themselves.
type Arena struct {
	t       *testing.T
	url     string
	hosted  *client.Tournament
	players []*client.Client

	mu    sync.Mutex
	rooms map[string]bool // every match that a player has been given
}

// NewArena starts a tournament at the first of some servers, with seven players spread over them all.
func NewArena(t *testing.T, urls ...string) *Arena {
	ctx, a := t.Context(), &Arena{t: t, url: urls[0], rooms: map[string]bool{}}
	var playing sync.WaitGroup
	t.Cleanup(playing.Wait)
	dial := func(url string) *client.Client {
		c, err := client.Dial(ctx, url, nil)
		require.NoError(t, err)
		t.Cleanup(func() { _ = c.Close() })
		return c
	}
	var err error
	a.hosted, err = dial(a.url).HostTournament(ctx, "rps", "Through a kill", time.Hour, map[string]int{"first_to": 1})
	require.NoError(t, err)
	for i := range 7 {
		c := dial(urls[i%len(urls)])
		entered, err := c.FindTournament(ctx, a.hosted.View().Code)
		require.NoError(t, err)
		require.NoError(t, entered.Enter(ctx))
		a.players = append(a.players, c)
		playing.Go(func() {
			for view := range entered.All(ctx) {
				if view.Match != "" {
					a.play(ctx, c, view.Match)
				}
			}
		})
	}
	require.NoError(t, a.hosted.Start(ctx))
	return a
}

// play gives up at the first failure, since the tournament's next view brings the player back.
func (a *Arena) play(ctx context.Context, c *client.Client, room string) {
	a.mu.Lock()
	a.rooms[room] = true
	a.mu.Unlock()
	match, err := client.Watch[rpsls.View](ctx, c, room)
	if err != nil {
		return
	}
	defer match.Close()
	for view := range match.All(ctx) {
		shape := []string{"rock", "paper", "scissors"}[rand.N(3)] //nolint:gosec // any shape will do
		if view.Status == wire.Over || (view.State.Pick == "" && match.Act(ctx, shape, map[string]int{"round": view.State.Round}) != nil) {
			return
		}
	}
}

// await also checks that nobody's points ever go back.
func (a *Arena) await(what string, holds func(wire.Tournament) bool) wire.Tournament {
	ctx, cancel := context.WithTimeout(a.t.Context(), 2*time.Minute)
	defer cancel()
	for view := a.hosted.View(); ; {
		if holds(view) {
			return view
		}
		next, err := a.hosted.Next(ctx)
		require.NoError(a.t, err, "waited in vain until %s: %+v", what, view)
		for player, before := range view.Standings {
			require.GreaterOrEqual(a.t, next.Standings[player].Points, before.Points)
		}
		view = next
	}
}

// AwaitMatches returns once every player has had another match counted.
func (a *Arena) AwaitMatches() {
	before := a.hosted.View().Standings
	a.await("everybody has played", func(view wire.Tournament) bool {
		for player, standing := range view.Standings {
			if standing.Played <= before[player].Played {
				return false
			}
		}
		return len(view.Standings) == len(a.players)
	})
}

// FinishAndAudit checks the final standings against the records of all matches.
func (a *Arena) FinishAndAudit() {
	ctx := a.t.Context()
	require.NoError(a.t, a.hosted.Finish(ctx))
	final := a.await("it is over", func(view wire.Tournament) bool { return view.Status == wire.Over })
	a.mu.Lock()
	defer a.mu.Unlock()
	points, played := map[string]int{}, map[string]int{}
	pace := rate.NewLimiter(8, 20) // each room takes two requests, of the 20 a second that a player may make
	for room := range a.rooms {
		require.NoError(a.t, pace.Wait(ctx))
		match, err := client.Watch[rpsls.View](ctx, a.players[0], room)
		require.NoError(a.t, err)
		status, body := Get(a.t, a.url+"/api/records/"+match.View().Record)
		match.Close()
		require.Equal(a.t, http.StatusOK, status)
		var record engine.Record
		require.NoError(a.t, json.Unmarshal([]byte(body), &record))
		for seat, player := range record.Players {
			played[player.ID]++
			if seat == record.Result.Winner {
				points[player.ID] += 2
			} else if record.Result.Winner == "" && record.Result.Reason != engine.Abandoned {
				points[player.ID]++
			}
		}
	}
	_, csv := Get(a.t, a.url+"/api/tournaments/"+a.hosted.ID()+"/standings.csv")
	for player, s := range final.Standings {
		assert.Equal(a.t, []int{points[player], played[player]}, []int{s.Points, s.Played})
		assert.Contains(a.t, csv, fmt.Sprintf("\n%d,%s,%d,", s.Place, s.Name, s.Points))
	}
	a.t.Logf("%d matches, each counted once", len(a.rooms))
}
