// Package identity tells players apart by a signed cookie.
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
)

type secret struct {
	Key []byte `json:"key"`
}

var secrets = store.Kind[secret]{Name: "secret", Version: 1}

var secretID = ids.Derive("cookie key")

// Key is where a store keeps the cookie key.
func Key() string { return secrets.Key(secretID) }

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
	cookies.MaxAge(0) // neither the cookie nor its signature expires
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
	session := sessions.NewSession(c.store, c.cookieName(profile))
	session.Options = &sessions.Options{Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: secure}
	session.Values[versionKey], session.Values[playerKey] = cookieVersion, id
	return id, c.store.Save(r, w, session)
}

// PlayerOf returns the player of a user who logged in elsewhere. The key keeps a guess at the user's id from being confirmed.
func (c *Cookies) PlayerOf(user string) string { return ids.Derive(string(c.key) + "user:" + user) }
