package matchmaking

import (
	"context"
	"errors"
	"maps"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/players"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

const (
	challengeLife = 2 * time.Minute
	inviteLife    = time.Hour

	maxChallengesMade     = 10
	maxChallengesReceived = 50
	// One player may send another this many challenges in a minute, until one leads to a match.
	maxUnanswered = 5
)

// challenge is a challenge or, without To, an invite. What becomes of it is decided on its key alone.
type challenge struct {
	Game    string         `json:"game"`
	Options engine.Options `json:"options"`
	Seats   int            `json:"seats"`
	From    string         `json:"from"`
	To      string         `json:"to,omitempty"`
	// Joined is who has accepted, in the order of their seats.
	Joined  []string             `json:"joined,omitempty"`
	Status  wire.ChallengeStatus `json:"status"`
	Expires time.Time            `json:"expires"`
}

var (
	challenges = store.Kind[challenge]{Name: "challenge", Version: 1}

	errNoChallenge = wire.ErrNotFound.Errorf("There is no such challenge.")
)

func (c *challenge) status() wire.ChallengeStatus {
	if c.Status == wire.Open && !time.Now().Before(c.Expires) {
		return wire.Expired
	}
	return c.Status
}

func (s *Service) challenge(ctx context.Context, id string) (*challenge, store.Rev, error) {
	c, rev, err := challenges.Get(ctx, s.Store, id)
	if errors.Is(err, store.ErrNotFound) {
		err = errNoChallenge
	}
	return c, rev, err
}

// Challenge makes a challenge or, if to is empty, an invite, and returns its id. A player has
// one challenge to each other at most: the same terms return the open one, and others replace it.
func (s *Service) Challenge(ctx context.Context, from, to string, game engine.Info, options engine.Options) (string, error) {
	c := &challenge{Game: game.Name, Options: options, Seats: game.Seats, From: from, To: to, Status: wire.Open, Expires: time.Now().Add(inviteLife)}
	if to != "" {
		c.Seats, c.Expires = 2, time.Now().Add(challengeLife)
		if err := s.checkOpponent(ctx, from, to); err != nil {
			return "", err
		}
	}
	maker, _, err := s.Players.Get(ctx, from)
	if err != nil {
		return "", err
	}
	maker.Tidy(time.Now())
	earlier, o := challengeTo(maker, from, to)
	if earlier != "" && o.Game == c.Game && maps.Equal(o.Options, c.Options) {
		return earlier, s.settle(ctx, earlier)
	}
	delete(maker.Challenges, earlier)
	if err := mayMake(maker, c); err != nil {
		return "", err
	}
	if earlier != "" {
		if _, err := s.withdraw(ctx, earlier); err != nil {
			return "", err
		}
	}
	return s.issue(ctx, c)
}

func (s *Service) checkOpponent(ctx context.Context, from, to string) error {
	opponent, rev, err := s.Players.Get(ctx, to)
	if err != nil {
		return err
	}
	opponent.Tidy(time.Now())
	switch online := s.Players.Online(ctx, to); {
	case (!online && rev == 0) || opponent.Deleted:
		return wire.ErrNotFound.Errorf("There is no such player.")
	case to == from:
		return wire.ErrNotAllowed.Errorf("You cannot challenge yourself.")
	case !online:
		return wire.ErrNotAllowed.Errorf("%s is not online. Send them an invite link instead.", opponent.NameOf(to))
	case len(opponent.Challenges) >= maxChallengesReceived:
		return wire.ErrNotAllowed.Errorf("%s has too many challenges waiting.", opponent.NameOf(to))
	}
	return nil
}

// challengeTo returns the player's open challenge to another, or an empty id.
func challengeTo(p *players.Player, from, to string) (string, players.Offer) {
	for id, o := range p.Challenges {
		if to != "" && o.From.ID == from && o.To.ID == to {
			return id, o
		}
	}
	return "", players.Offer{}
}

func mayMake(p *players.Player, c *challenge) error {
	made, unanswered := 0, 0
	for _, o := range p.Challenges {
		if o.From.ID == c.From {
			made++
		}
	}
	for _, a := range p.Unanswered {
		if a.To == c.To {
			unanswered++
		}
	}
	if rival, _ := challengeTo(p, c.From, c.To); rival != "" {
		return wire.ErrNotAllowed.Errorf("You have just challenged this player in another tab.")
	}
	switch {
	case made >= maxChallengesMade:
		return wire.ErrNotAllowed.Errorf("You already have %d open challenges. Withdraw one first.", maxChallengesMade)
	case unanswered >= maxUnanswered:
		return wire.ErrNotAllowed.Errorf("You have challenged this player %d times in a minute. Give them a moment.", maxUnanswered)
	}
	return p.MayPlay()
}

// issue stores a challenge. Nobody knows its id until it is on its maker's list, which is where the limits are held.
func (s *Service) issue(ctx context.Context, c *challenge) (string, error) {
	id := ids.NewSecret()
	if _, err := challenges.Put(ctx, s.Store, id, c, 0); err != nil {
		return "", err
	}
	err := s.Players.Update(ctx, c.From, func(p *players.Player) error {
		if err := mayMake(p, c); err != nil {
			return err
		}
		p.Challenges[id] = c.offer()
		if c.To != "" {
			p.Unanswered = append(p.Unanswered, players.Attempt{To: c.To, At: time.Now()})
		}
		return nil
	})
	if players.InDoubt(err) {
		s.Players.Eventually(func(ctx context.Context) error { return s.settleIfListed(ctx, c.From, id) })
	}
	if err != nil {
		return "", err
	}
	return id, s.settleSurely(ctx, id)
}

func (c *challenge) offer() players.Offer {
	return players.Offer{Game: c.Game, Options: c.Options, From: players.Ref{ID: c.From}, To: players.Ref{ID: c.To}, Expires: c.Expires}
}

// Peek says what a challenge is, whose it is, and what became of it.
func (s *Service) Peek(ctx context.Context, id string) (wire.Challenge, wire.ChallengeStatus, error) {
	c, _, err := s.challenge(ctx, id)
	if errors.Is(err, errNoChallenge) {
		c, err = s.asChallenge(ctx, id)
	}
	if err != nil {
		return wire.Challenge{}, "", err
	}
	terms := wire.Challenge{Game: c.Game, Options: c.Options}
	if c.From != "" { // a room that everybody has left has no host
		maker, _, err := s.Players.Get(ctx, c.From)
		if err != nil { // which costs only their name
			maker = &players.Player{}
		}
		terms.From = wire.Person{ID: c.From, Name: maker.NameOf(c.From)}
	}
	return terms, c.status(), nil
}
