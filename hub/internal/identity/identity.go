// Package identity tells players apart by a signed cookie, or by a signed key where no cookie lasts.
package identity

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/gorilla/sessions"

	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/store"
)

const (
	maxProfile = 4
	playerKey  = "player"
	// A cookie's values are a stored format too.
	versionKey    = "version"
	cookieVersion = 1
	// lifeSeconds is how long a cookie outlasts its last use: 400 days, the most that Chromium allows.
	lifeSeconds = 400 * 24 * 60 * 60
)

type secret struct {
	Key []byte `json:"key"`
}

var secrets = store.Kind[secret]{Name: "secret", Version: 1}

var secretID = ids.Derive("cookie key")

// Key is where a store keeps the cookie key.
func Key() string { return secrets.Key(secretID) }

// Check is the [store.Checker] of the cookie key.
func Check(ctx context.Context, s store.Store, key string) error { return secrets.Check(ctx, s, key) }

// Cookies reads and issues identities. It is safe for concurrent use.
type Cookies struct {
	store *sessions.CookieStore
	name  string
	key   []byte
}

// Load returns the cookies that are signed with the store's key, which is made on first use.
func Load(ctx context.Context, s store.Store) (*Cookies, error) {
	stored, _, err := secrets.Update(ctx, s, secretID, func(stored *secret) error {
		if len(stored.Key) > 0 {
			return store.ErrUnchanged
		}
		stored.Key = make([]byte, 32)
		_, err := rand.Read(stored.Key)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("cannot load the cookie key: %w", err)
	}
	cookies := sessions.NewCookieStore(stored.Key)
	cookies.MaxAge(0) // the signature does not expire
	// Servers on one host share cookies whatever their ports, so each key has a name of its own.
	fingerprint := strings.ToLower(ids.Derive(string(stored.Key))[:8])
	return &Cookies{store: cookies, name: "throwdown_" + fingerprint, key: stored.Key}, nil
}

// Profile returns the request's ?profile=, from 1 to 4. Each profile has a cookie of its own.
func Profile(r *http.Request) (int, error) {
	text := strings.TrimSpace(r.URL.Query().Get("profile"))
	if text == "" {
		return 1, nil
	}
	profile, err := strconv.Atoi(text)
	if err != nil || profile < 1 || profile > maxProfile {
		return 0, fmt.Errorf("profile must be a number from 1 to %d", maxProfile)
	}
	return profile, nil
}

func (c *Cookies) cookieName(profile int) string {
	if profile == 1 {
		return c.name
	}
	return c.name + "_" + strconv.Itoa(profile)
}

// Player returns the id in the request's cookie, or "" if it has no valid one.
func (c *Cookies) Player(r *http.Request, profile int) string {
	session, _ := c.store.New(r, c.cookieName(profile)) // a bad cookie gives an empty session
	id, _ := session.Values[playerKey].(string)
	return id
}

// Issue sets the cookie of a new player on the response, and returns their id.
func (c *Cookies) Issue(w http.ResponseWriter, r *http.Request, profile int, secure bool) (string, error) {
	id := ids.New()
	return id, c.Set(w, r, id, profile, secure)
}

// Set puts a player's cookie on the response, in place of any that the profile had.
func (c *Cookies) Set(w http.ResponseWriter, r *http.Request, id string, profile int, secure bool) error {
	session := sessions.NewSession(c.store, c.cookieName(profile))
	session.Options = attributes(secure)
	session.Values[versionKey], session.Values[playerKey] = cookieVersion, id
	return c.store.Save(r, w, session)
}

// Renew sets the request's cookie again, with the same value and its whole life ahead. [Cookies.Player] must have accepted it.
func (c *Cookies) Renew(w http.ResponseWriter, r *http.Request, profile int, secure bool) {
	if cookie, err := r.Cookie(c.cookieName(profile)); err == nil {
		http.SetCookie(w, sessions.NewCookie(cookie.Name, cookie.Value, attributes(secure)))
	}
}

func attributes(secure bool) *sessions.Options {
	return &sessions.Options{Path: "/", MaxAge: lifeSeconds, HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: secure}
}

// RoomOf returns the room of the match that the host knows by a key, and which nobody else can work out.
func (c *Cookies) RoomOf(key string) string { return ids.Derive(string(c.key) + "match:" + key) }

// PlayerOf returns the player of a user who logged in elsewhere. The key keeps a guess at the user's id from being confirmed.
func (c *Cookies) PlayerOf(user string) string { return ids.Derive(string(c.key) + "user:" + user) }

// Successor returns the player who takes the place of a user's deleted one. Nobody without the key can connect the two.
func (c *Cookies) Successor(deleted string) string {
	return ids.Derive(string(c.key) + "after:" + deleted)
}
