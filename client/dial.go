package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/coder/websocket"

	"github.com/throwdown-games/throwdown/client/wire"
)

const (
	dialTime   = 10 * time.Second
	maxMessage = 16 << 20
)

// dialer makes links to one server as one player. One goroutine uses it at a time.
type dialer struct {
	Options
	server  string // the site's URL, with any prefix and no final slash
	cookies map[string]string
}

func newDialer(address string, opts Options) (d *dialer, err error) {
	opts.Header = opts.Header.Clone()
	d = &dialer{Options: opts, cookies: map[string]string{}}
	d.server, err = serverURL(address)
	if err != nil {
		return nil, err
	}
	return d, d.loadIdentity()
}

// serverURL gives one spelling to the ways in which people type a server's address.
func serverURL(typed string) (string, error) {
	text := strings.Trim(strings.TrimSpace(typed), `<>()"'.,;!`) // as a sentence leaves it
	if strings.HasPrefix(text, ":") {
		text = "127.0.0.1" + text
	}
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	schemes := map[string]string{"http": "http", "ws": "http", "https": "https", "wss": "https"}
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || schemes[u.Scheme] == "" {
		return "", fmt.Errorf("%q is not a server's address, such as http://127.0.0.1:8080", typed)
	}
	if u.User != nil {
		return "", errors.New("a server's address cannot hold a user or a password")
	}
	prefix := strings.TrimSuffix(strings.TrimRight(u.EscapedPath(), "/"), "/ws")
	return schemes[u.Scheme] + "://" + strings.ToLower(u.Host) + prefix, nil
}

func (d *dialer) dial(ctx context.Context) (*link, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTime)
	defer cancel()
	address := d.server + "/ws"
	if d.Bot {
		address += "?bot=1"
	}
	conn, response, err := websocket.Dial(ctx, address, &websocket.DialOptions{ //nolint:bodyclose // the library closes it
		HTTPClient: d.httpClient(), HTTPHeader: d.header(), Subprotocols: d.subprotocols(),
	})
	if err != nil {
		if response != nil && response.StatusCode != http.StatusSwitchingProtocols {
			return nil, noSocket(response.StatusCode)
		}
		if cause, ok := errors.AsType[*url.Error](err); ok {
			return nil, cause.Err
		}
		return nil, err
	}
	conn.SetReadLimit(maxMessage)
	l := newLink(conn)
	err = d.keepCookies(response.Cookies())
	if err == nil {
		l.greeting, err = l.read(ctx)
	}
	if err == nil && (l.greeting.Type != wire.TypeState || l.greeting.Topic != wire.TopicMe || json.Unmarshal(l.greeting.Data, &wire.Me{}) != nil) {
		err = errors.New("it does not speak the Throwdown protocol")
	}
	if err != nil {
		_ = conn.CloseNow()
		return nil, err
	}
	return l, nil
}

func (d *dialer) subprotocols() []string {
	if d.PlainJSON {
		return []string{wire.Subprotocol}
	}
	return []string{wire.CompactSubprotocol, wire.Subprotocol}
}

// noSocket explains an answer to the handshake that is not an upgrade.
func noSocket(status int) error {
	if status == http.StatusUnauthorized || status == http.StatusForbidden {
		return fmt.Errorf("%w: it answered %d %s", ErrDenied, status, http.StatusText(status))
	}
	advice := ""
	if status == http.StatusOK || status == http.StatusNotFound {
		advice = "; give the address of the server's lobby, not of another page"
	}
	return fmt.Errorf("it answered %d %s, and did not open a game socket%s", status, http.StatusText(status), advice)
}

func (d *dialer) header() http.Header {
	request := http.Request{Header: http.Header{}}
	if d.Header != nil {
		request.Header = d.Header.Clone()
	}
	d.addCookies(&request)
	return request.Header
}

// addCookies adds those that the request lacks.
func (d *dialer) addCookies(request *http.Request) {
	for name, value := range d.cookies {
		if _, err := request.Cookie(name); err != nil {
			request.AddCookie(&http.Cookie{Name: name, Value: value}) //nolint:gosec // a request's cookie has no attributes
		}
	}
}

func (d *dialer) keepCookies(cookies []*http.Cookie) error {
	before := maps.Clone(d.cookies)
	for _, cookie := range cookies {
		d.cookies[cookie.Name] = cookie.Value
	}
	if maps.Equal(before, d.cookies) {
		return nil
	}
	return d.saveIdentity()
}
