package rig

import (
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/battle"
	"github.com/throwdown-games/throwdown/engine/rpsls"
	"github.com/throwdown-games/throwdown/engine/tetris"
)

// Ledger counts the facts that were checked after kills, and those that were lost.
type Ledger struct {
	T           *testing.T
	Mu          sync.Mutex // for Check and ExpectRecord, and for Kills while those are in use
	Kills       uint64
	KilledAt    time.Time
	Checked     map[string]int
	Total, Lost int
	records     map[string]bool // true once verified
}

// NewLedger returns a ledger that fails t when a fact is lost.
func NewLedger(t *testing.T) *Ledger {
	return &Ledger{T: t, Checked: map[string]int{}, records: map[string]bool{}}
}

// Check counts a fact, and fails the test unless it holds.
func (l *Ledger) Check(kind string, holds bool, saw, found any) {
	l.T.Helper()
	l.Mu.Lock()
	defer l.Mu.Unlock()
	if l.Kills > 0 {
		l.Checked[kind]++
		l.Total++
	}
	if !holds {
		l.Lost++
		l.T.Errorf("kill %d lost a %s:\n  saw %+v\nfound %+v", l.Kills, kind, saw, found)
	}
}

// ExpectRecord notes a record that a player has seen. It ignores an empty id.
func (l *Ledger) ExpectRecord(id string) {
	l.Mu.Lock()
	defer l.Mu.Unlock()
	if id != "" && !l.records[id] {
		l.records[id] = false
	}
}

// CheckRecords fetches and replays the records that are expected.
func (l *Ledger) CheckRecords(url string, oldOnesToo bool) {
	for id, verified := range l.records {
		if !verified || oldOnesToo {
			status, body := Get(l.T, url+"/api/records/"+id)
			err := verify(l.T, url, body)
			l.Check("record", status == http.StatusOK && err == nil, id, []any{status, err})
			l.records[id] = true
		}
	}
}

func verify(t *testing.T, url, text string) error {
	var record engine.Record
	if err := json.Unmarshal([]byte(text), &record); err != nil {
		return err
	}
	if record.Game == "arena" {
		return verifyOnPartyServer(t, url, text)
	}
	games := map[string]engine.Game{"battle": battle.New(0), "rpsls": rpsls.New(), "rps": rpsls.Classic(), "tetris": tetris.New(0)}
	if games[record.Game] == nil {
		return fmt.Errorf("a record of the unknown game %q", record.Game)
	}
	return record.Verify(games[record.Game])
}
