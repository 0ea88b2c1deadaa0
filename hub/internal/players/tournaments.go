package players

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/tournament/core"
	"github.com/throwdown-games/throwdown/hub/internal/when"
)

const (
	maxHosted             = 3
	maxEntered            = 20
	endedTournamentListed = time.Hour
	// maxHostedListed counts those that are over too, so that one host cannot use up the codes.
	maxHostedListed = 60
	// maxEndedEntered bounds the list of a bot that goes through tournaments faster than they expire.
	maxEndedEntered = 50
)

// entry is a tournament on a player's list.
type entry struct {
	core.Summary
	Hosts bool `json:"hosts,omitempty"`
}

// over needs no word from the tournament, which may not be in memory when its time comes.
func (e entry) over(now time.Time) bool { return e.Status == wire.Over || when.Due(e.OverBy, now) }

func (e entry) expired(now time.Time) bool { return when.Due(e.OverBy.Add(endedTournamentListed), now) }

// showTournaments returns when the list next changes by itself.
func (p *Player) showTournaments(me *wire.Me, now time.Time) (changes time.Time) {
	for id, e := range p.Tournaments {
		if e.expired(now) {
			continue
		}
		me.Tournaments = writable(me.Tournaments)
		me.Tournaments[id] = wire.MyTournament{Game: e.Game, Title: e.Title, Host: e.Hosts, Over: e.over(now)}
		changes = when.Earliest(changes, e.OverBy.Add(endedTournamentListed))
		if !e.over(now) {
			changes = when.Earliest(changes, e.OverBy)
		}
	}
	return changes
}

func (p *Player) tidyTournaments(now time.Time) {
	maps.DeleteFunc(p.Tournaments, func(_ string, e entry) bool { return e.expired(now) })
	ended := slices.DeleteFunc(slices.Collect(maps.Keys(p.Tournaments)), func(id string) bool {
		return p.Tournaments[id].Hosts || !p.Tournaments[id].over(now)
	})
	slices.SortFunc(ended, func(a, b string) int {
		return cmp.Or(p.Tournaments[b].OverBy.Compare(p.Tournaments[a].OverBy), cmp.Compare(a, b))
	})
	for _, id := range ended[min(len(ended), maxEndedEntered):] {
		delete(p.Tournaments, id)
	}
}

// InTournament reports whether the player hosts a tournament or has entered it.
func (p *Player) InTournament(id string) bool {
	_, listed := p.Tournaments[id]
	return listed
}

func (p *Player) countTournaments(hosts bool) (listed, unfinished int) {
	for _, e := range p.Tournaments {
		if e.Hosts != hosts {
			continue
		}
		listed++
		if !e.over(time.Now()) {
			unfinished++
		}
	}
	return listed, unfinished
}

// MayEnter returns an error if the player has no room for a tournament.
func (p *Player) MayEnter(id string) error {
	if _, unfinished := p.countTournaments(false); !p.InTournament(id) && unfinished >= maxEntered {
		return wire.ErrNotAllowed.Errorf("You are already in %d tournaments. Wait for one to end.", maxEntered)
	}
	return nil
}

// HostTournament calls create, at most once, if the player has room for another tournament, and lists what it makes.
func (s *Service) HostTournament(ctx context.Context, host, id string, create func() (core.Summary, error)) error {
	var made core.Summary
	return s.Update(ctx, host, func(p *Player) (err error) {
		switch listed, unfinished := p.countTournaments(true); {
		case unfinished >= maxHosted:
			return wire.ErrNotAllowed.Errorf("You already host %d tournaments. Finish one first.", maxHosted)
		case listed >= maxHostedListed:
			return wire.ErrNotAllowed.Errorf("You have hosted %d tournaments in the last hour. Try again later.", maxHostedListed)
		}
		if made.Game == "" {
			made, err = create()
		}
		p.Tournaments = writable(p.Tournaments)
		p.Tournaments[id] = entry{made, true}
		return err
	})
}

// ListTournament brings players' lists up to date with a tournament. An older summary changes nothing.
func (s *Service) ListTournament(ctx context.Context, id string, news core.Announcement) error {
	stages := []wire.Status{wire.Ready, wire.Playing, wire.Over}
	return s.UpdateAll(ctx, slices.Concat(news.Players, news.Removed), func(player string, p *Player) error {
		old, listed := p.Tournaments[id]
		next := entry{news.Summary, player == news.Host}
		switch removed := slices.Contains(news.Removed, player); {
		case removed && listed:
			delete(p.Tournaments, id)
		case removed || next.expired(time.Now()) && !listed || slices.Index(stages, old.Status) >= slices.Index(stages, next.Status):
			return store.ErrUnchanged
		default:
			p.Tournaments = writable(p.Tournaments)
			p.Tournaments[id] = next
		}
		return nil
	})
}
