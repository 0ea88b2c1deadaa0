package room

import (
	"time"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
)

// presence is the part of a seat that is not saved.
type presence struct {
	name     string
	audience topic.Audience // the player's connections that watch
	lens
	forfeitAt    time.Time // zero unless the forfeit clock runs
	shownSeconds int       // what the views say of that clock
}

func (p *presence) present() bool { return !p.audience.Empty() }

// spectators counts the distinct players who watch without a seat.
type spectators struct {
	lens
	players map[*topic.Sub]string
	tabs    map[string]int
	shown   int
	shownAt time.Time
}

func (s *spectators) add(sub *topic.Sub, player string) {
	if s.players == nil {
		s.players, s.tabs = map[*topic.Sub]string{}, map[string]int{}
	}
	if _, known := s.players[sub]; !known {
		s.players[sub] = player
		s.tabs[player]++
	}
}

func (s *spectators) remove(sub *topic.Sub) {
	player, known := s.players[sub]
	if !known {
		return
	}
	delete(s.players, sub)
	if s.tabs[player]--; s.tabs[player] == 0 {
		delete(s.tabs, player)
	}
}

// recountAt returns when the count that is shown should catch up, or zero if
// it is right. Each change goes to the whole crowd, so there is at most one a second.
func (s *spectators) recountAt() time.Time {
	if s.shown == len(s.tabs) {
		return time.Time{}
	}
	return s.shownAt.Add(time.Second)
}

func (r *Room) watch(request *Request, now time.Time) {
	seat := r.table.SeatOf(request.Player)
	if seat < 0 {
		r.spectate(request, now)
		return
	}
	if saved := &r.table.Seats[seat]; !saved.Came && !r.table.Solo() {
		saved.Came = true
		r.saveSoon(now)
	}
	// The newcomer must count as present in the very view that it starts from.
	r.seats[seat].audience.Join(request.Sub, func() []byte {
		r.showAll(nil, now)
		return r.seats[seat].whole()
	})
	request.Finish(false, nil)
}

func (r *Room) spectate(request *Request, now time.Time) {
	first := len(r.spectators.tabs) == 0
	r.spectators.add(request.Sub, request.Player)
	if first {
		r.showAll(nil, now)
	} else {
		r.keepTime(now)
	}
	r.crowd.Add(request.Sub, func() { request.Finish(false, nil) })
	r.current = nil // the crowd answers it
}

func (r *Room) unwatch(request *Request, now time.Time) {
	if seat := r.table.SeatOf(request.Player); seat >= 0 {
		r.seats[seat].audience.Remove(request.Sub)
		r.showAll(nil, now)
	} else {
		r.spectators.remove(request.Sub)
		r.crowd.Remove(request.Sub)
		r.keepTime(now)
	}
	request.Finish(false, nil)
}

func (r *Room) rename(player, name string, now time.Time) {
	if r.closed != nil {
		return
	}
	if seat := r.table.SeatOf(player); seat >= 0 {
		r.seats[seat].name = name
		r.showAll(nil, now)
	}
}

func (r *Room) watched() bool {
	for i := range r.seats {
		if r.seats[i].present() {
			return true
		}
	}
	return len(r.spectators.tabs) > 0
}

// attendance counts the players still in the running game who are here, and those who are not.
func (r *Room) attendance() (present, absent int) {
	for i := range r.seats {
		switch {
		case !r.table.running() || !r.table.session().Playing(engine.SeatAt(i)):
		case r.seats[i].present():
			present++
		default:
			absent++
		}
	}
	return present, absent
}
