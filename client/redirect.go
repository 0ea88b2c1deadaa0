package client

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
)

const maxRedirects = 10

// httpClient returns the caller's client with our rules for redirects, since the WebSocket library lifts net/http's limit on them.
func (d *dialer) httpClient() *http.Client {
	given := cmp.Or(d.HTTPClient, http.DefaultClient)
	ours := *given
	ours.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		if err := checkRedirect(next, via); err != nil {
			return err
		}
		d.addCookies(next) // net/http drops them for another domain, where the server would make a new player
		if given.CheckRedirect != nil {
			return given.CheckRedirect(next, via)
		}
		return nil
	}
	return &ours
}

// checkRedirect lets the player's cookies follow a game socket that has moved, but not into the clear, nor to another site's pages.
func checkRedirect(next *http.Request, via []*http.Request) error {
	from, to := via[len(via)-1].URL, next.URL
	place := to.Scheme + "://" + to.Host + to.EscapedPath() // a query may hold a secret
	switch {
	case len(via) > maxRedirects:
		return fmt.Errorf("it redirected more than %d times, last to %s", maxRedirects, place)
	case from.Scheme == "https" && to.Scheme != "https":
		return fmt.Errorf("it redirected to %s, which is not encrypted", place)
	case !strings.EqualFold(from.Hostname(), to.Hostname()) && !strings.HasSuffix(to.Path, "/ws"):
		return fmt.Errorf("it redirected to %s, which is not a game socket", place)
	}
	return nil
}
