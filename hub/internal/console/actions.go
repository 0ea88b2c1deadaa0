package console

import (
	"context"
	"math"
	"net/http"
	"strings"
	"time"

	"github.com/throwdown-games/throwdown/client/wire"
)

const longestNotice = 30 * 24 * 60 * 60 // seconds

// done answers an action.
var done = map[string]bool{"ok": true}

// idOf takes an id in any letter case, since they are made in upper case.
func idOf(r *http.Request) string { return strings.ToUpper(strings.TrimSpace(r.PathValue("id"))) }

func byID(action func(ctx context.Context, id string) error) route {
	return func(r *http.Request) (any, error) { return done, action(r.Context(), idOf(r)) }
}

func (c *console) rename(r *http.Request) (any, error) {
	const example = `{"name": "Ada"}`
	var body struct{ Name *string }
	if err := decode(r, &body, example); err != nil {
		return nil, err
	}
	if body.Name == nil {
		return nil, badBody(example)
	}
	return done, c.Moderation.Rename(r.Context(), idOf(r), strings.TrimSpace(*body.Name))
}

// notice is what everybody is shown, and for how much longer. With 0 seconds it stays.
type notice struct {
	Text    string `json:"text"`
	Seconds int    `json:"seconds"`
}

func (c *console) notice(*http.Request) (any, error) {
	text, until := c.Moderation.Notice()
	if until.IsZero() {
		return notice{Text: text}, nil
	}
	return notice{text, max(1, int(math.Ceil(time.Until(until).Seconds())))}, nil
}

func (c *console) notify(r *http.Request) (any, error) {
	var n notice
	switch err := decode(r, &n, `{"text": "Back in a minute", "seconds": 60}`); {
	case err != nil:
		return nil, err
	case strings.TrimSpace(n.Text) == "":
		return nil, wire.ErrBadRequest.Errorf("A notice needs some text.")
	case n.Seconds < 0 || n.Seconds > longestNotice:
		return nil, wire.ErrBadRequest.Errorf("A notice lasts up to %d seconds or, with 0, until it is taken down.", longestNotice)
	}
	return done, c.Moderation.Notify(r.Context(), n.Text, time.Duration(n.Seconds)*time.Second)
}

func (c *console) clearNotice(r *http.Request) (any, error) {
	return done, c.Moderation.Notify(r.Context(), "", 0)
}
