// Package devicelink keeps the one-time links that carry a player's identity to another device.
package devicelink

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"regexp"
	"strings"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

const (
	// Life is how long a link works.
	Life = 10 * time.Minute
	// minInterval bounds the writes that one player can cause.
	minInterval = time.Second
	maxNext     = 200
)

// link is stored under its player's id, so a player has one at most. A backup has only the hash of its secret.
type link struct {
	Hash []byte    `json:"hash"`
	Made time.Time `json:"made"`
	Next string    `json:"next,omitempty"`
}

var (
	documents = store.Kind[link]{Name: "devicelink", Version: 1}
	// screenPath cannot lead to another site, or above the hub's prefix.
	screenPath = regexp.MustCompile(`^([\w-]+/?)*$`)
	// tokenForm finds a player's id and a secret among what a chat app has added.
	tokenForm = regexp.MustCompile(`([A-Z2-7]{16})-([A-Z2-7]{26,})`)

	errNoLink = wire.ErrNotFound.Errorf("This link has been used, has expired or is incomplete. Make a new one on your other device.")
)

// Links is the links in a store. It is safe for concurrent use, on any number of nodes.
type Links struct{ Store store.Store }

// Grant is what a link gives: an identity, and the screen to open as that player.
type Grant struct{ Player, Next string }

// Make returns the token of a new link, which ends the player's last.
func (l Links) Make(ctx context.Context, grant Grant) (token string, err error) {
	next := strings.TrimPrefix(grant.Next, "/")
	if len(next) > maxNext || !screenPath.MatchString(next) {
		return "", wire.ErrBadRequest.Errorf(`The field "next" must be a path on this site, such as "you".`)
	}
	secret := ids.NewSecret()
	_, _, err = documents.Update(ctx, l.Store, grant.Player, func(stored *link) error {
		if time.Since(stored.Made).Abs() < minInterval {
			return wire.ErrRateLimited.Errorf("You have just made a link. Wait a second before the next.")
		}
		*stored = link{Hash: hash(secret), Made: time.Now(), Next: next}
		return nil
	})
	return grant.Player + "-" + secret, err
}

func hash(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

// Peek returns what a link would give, and does not spend it.
func (l Links) Peek(ctx context.Context, token string) (Grant, error) {
	grant, _, err := l.find(ctx, token)
	return grant, err
}

// Claim spends a link. Of several claims at once, one succeeds.
func (l Links) Claim(ctx context.Context, token string) (Grant, error) {
	grant, rev, err := l.find(ctx, token)
	if err == nil {
		err = documents.Delete(ctx, l.Store, grant.Player, rev)
	}
	if errors.Is(err, store.ErrConflict) {
		err = errNoLink
	}
	return grant, err
}

func (l Links) find(ctx context.Context, token string) (Grant, store.Rev, error) {
	parts := tokenForm.FindStringSubmatch(strings.ToUpper(token))
	if parts == nil {
		return Grant{}, 0, errNoLink
	}
	stored, rev, err := documents.Get(ctx, l.Store, parts[1])
	switch {
	case errors.Is(err, store.ErrNotFound):
		return Grant{}, 0, errNoLink
	case err != nil:
		return Grant{}, 0, err
	case subtle.ConstantTimeCompare(stored.Hash, hash(parts[2])) != 1 || time.Since(stored.Made) >= Life:
		return Grant{}, 0, errNoLink
	}
	return Grant{parts[1], stored.Next}, rev, nil
}

// Sweep deletes the links that have expired, and returns how many.
func (l Links) Sweep(ctx context.Context, pass store.Pass) (int, error) {
	return documents.Sweep(ctx, l.Store, pass, Life, func(_ string, stored *link) bool { return pass.Now.Sub(stored.Made) >= Life })
}

// Check is the [store.Checker] of links.
func Check(ctx context.Context, s store.Store, key string) error { return documents.Check(ctx, s, key) }
