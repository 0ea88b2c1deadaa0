package engine

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
)

// Replay plays the record's inputs by the rules of game. It calls visit, which
// may be nil, with the opening position and after each input.
func (r *Record) Replay(game Game, visit func(ms int64, s *Session)) (*Session, error) {
	setup, err := r.setup(game.Info())
	if err != nil {
		return nil, err
	}
	if visit == nil {
		visit = func(int64, *Session) {}
	}
	session := Start(game, setup, r.Seed)
	visit(0, session)
	var last int64
	for i, in := range r.Inputs {
		effect, err := session.Step(in.Input)
		switch {
		case err != nil:
			return nil, fmt.Errorf("input %d, at %d ms, is refused: %w", i+1, in.MS, err)
		case effect == Unchanged:
			return nil, fmt.Errorf("input %d, at %d ms, changes nothing, so it would not have been recorded", i+1, in.MS)
		case in.MS < last:
			return nil, fmt.Errorf("input %d, at %d ms, is earlier than the one before it", i+1, in.MS)
		}
		last = in.MS
		visit(in.MS, session)
	}
	return session, nil
}

func (r *Record) setup(info Info) (Setup, error) {
	seats := cmp.Or(r.Seats, len(r.Players))
	switch {
	case r.Version != RecordVersion:
		return Setup{}, fmt.Errorf("the record has format %d, and this release reads format %d", r.Version, RecordVersion)
	case r.Game != info.Name || r.RulesVersion != info.Version:
		return Setup{}, fmt.Errorf("the record needs version %d of the rules of %q, not version %d of %q", r.RulesVersion, r.Game, info.Version, info.Name)
	case seats < 1 || ((seats < cmp.Or(info.MinSeats, info.Seats) || seats > info.Seats) && (seats != 1 || !info.Solo)):
		return Setup{}, fmt.Errorf("%s cannot be played by %d players", info.Title, seats)
	}
	options, err := info.Resolve(r.Options)
	return Setup{Seats: seats, Options: options}, err
}

// Verify replays the record. Unless that gives the recorded result, the error says where they differ.
func (r *Record) Verify(game Game) error {
	session, err := r.Replay(game, nil)
	if err != nil {
		return err
	}
	switch result := session.Result(); {
	case r.Truncated:
		return fmt.Errorf("the record is truncated: its %d inputs replay, but they stop short of the result", len(r.Inputs))
	case !result.Over:
		return fmt.Errorf("the game is not over after the last of its %d inputs", len(r.Inputs))
	case result.Winner != r.Result.Winner:
		return fmt.Errorf("result.winner is %q in the record and %q in the replay", r.Result.Winner, result.Winner)
	case r.Result.Ranks != nil && !maps.Equal(r.Result.Ranks, session.Ranks()):
		return fmt.Errorf("result.ranks is %v in the record and %v in the replay", r.Result.Ranks, session.Ranks())
	case r.Result.Reason != "" && r.Result.Reason != session.Reason():
		return fmt.Errorf("result.reason is %q in the record and %q in the replay", r.Result.Reason, session.Reason())
	}
	view, err := json.Marshal(session.View(Spectator))
	var recorded, replayed any
	if err := errors.Join(err, json.Unmarshal(r.Result.State, &recorded), json.Unmarshal(view, &replayed)); err != nil {
		return fmt.Errorf("result.state cannot be compared: %w", err)
	}
	return firstDifference("result.state", recorded, replayed)
}

func firstDifference(path string, recorded, replayed any) error {
	if reflect.DeepEqual(recorded, replayed) {
		return nil
	}
	a, _ := recorded.(map[string]any)
	b, _ := replayed.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(b)) {
		if err := firstDifference(path+"."+key, a[key], b[key]); err != nil {
			return err
		}
	}
	inRecord, _ := json.Marshal(recorded) // both came from JSON
	inReplay, _ := json.Marshal(replayed)
	return fmt.Errorf("%s is %s in the record and %s in the replay", path, inRecord, inReplay)
}
