package alone

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
)

var shapes = []string{"rock", "paper", "scissors", "lizard", "spock"}

// entrant plays an arena's matches, with a random pick 1 to 3 s into each round, and times the waits between them.
type entrant struct {
	*conn
	// standings marks the tournament's frames, which are measured and never decoded.
	standings []byte

	play     sync.Mutex
	until    time.Time // the end of the measuring; zero before it and once retired
	listed   map[string]bool
	room     string // the match under way
	round    int    // the last in which a pick was planned
	idleFrom time.Time
	waits    []time.Duration
	patches  patchTally
}

// arenaFrame is what an entrant needs of "me" and of a room.
type arenaFrame struct {
	Topic string
	Data  struct {
		Rooms  map[string]wire.MyRoom
		Status wire.Status
		State  struct{ Round int }
	}
}

func (s *server) enter(tournament string) *entrant {
	e := &entrant{conn: s.trial.connect(s.socket), standings: []byte(`"topic":"` + tournament + `"`), listed: map[string]bool{}}
	e.call(wire.Request{Op: "enter", Topic: tournament})
	e.listener.Store(new(e.hear))
	return e
}

// measure counts the patches, and the waits that begin, between two times.
func (e *entrant) measure(from, until time.Time) {
	e.play.Lock()
	defer e.play.Unlock()
	e.idleFrom, e.until = from, until
}

// waiting reports whether a wait that counts has yet to end.
func (e *entrant) waiting() bool {
	e.play.Lock()
	defer e.play.Unlock()
	return e.room == "" && e.idleFrom.Before(e.until)
}

// retire stops the play, and returns the waits in order, that for the first match included.
func (e *entrant) retire() ([]time.Duration, patchTally) {
	e.play.Lock()
	defer e.play.Unlock()
	e.until = time.Time{}
	return e.waits, e.patches
}

func (e *entrant) hear(frame []byte) {
	e.play.Lock()
	defer e.play.Unlock()
	if e.until.IsZero() {
		return
	}
	if bytes.Contains(frame, e.standings) {
		if time.Now().Before(e.until) {
			e.patches.add(patchTally{1, len(frame), len(frame)})
		}
		return
	}
	var f arenaFrame
	if !e.trial.check(json.Unmarshal(frame, &f)) {
		return
	}
	inMatch := f.Topic == e.room
	if inMatch && f.Data.Status == wire.Over || f.Data.Rooms[e.room].Over {
		e.endMatch()
	} else if inMatch && f.Data.State.Round > e.round {
		e.planPick(f.Data.State.Round)
	}
	for id, room := range f.Data.Rooms {
		if room.Tournament != "" && !e.listed[id] {
			e.beginMatch(id)
		}
	}
}

func (e *entrant) beginMatch(id string) {
	if e.room != "" { // the next has overtaken word of the last one's end
		e.endMatch()
	}
	if e.idleFrom.Before(e.until) {
		e.waits = append(e.waits, time.Since(e.idleFrom))
	}
	e.room, e.round, e.listed[id] = id, 0, true
	e.send(wire.Request{Op: "watch", Topic: id}, func(answer) {})
}

func (e *entrant) endMatch() {
	e.send(wire.Request{Op: "unwatch", Topic: e.room}, func(answer) {})
	e.room, e.idleFrom = "", time.Now()
}

//nolint:gosec // the picks only vary the play
func (e *entrant) planPick(round int) {
	e.round = round
	pick := match{room: e.room}.pick(shapes[rand.N(len(shapes))], round)
	time.AfterFunc(time.Second+rand.N(2*time.Second), func() {
		e.play.Lock()
		defer e.play.Unlock()
		if !e.until.IsZero() && e.room == pick.Topic && e.round == round {
			e.send(pick, func(answer) {})
		}
	})
}
