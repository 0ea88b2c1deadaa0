package hubtest

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/hub/internal/memnet"
)

// Browser is a cookie jar: one player, or one for each profile.
type Browser struct {
	// Header goes out with every request and handshake.
	Header http.Header
	// Subprotocols are offered in every handshake. A new browser has what the flag -patches says.
	Subprotocols []string

	server *Server
	jar    http.CookieJar
}

// Page is an HTTP response, read to its end.
type Page struct {
	Status  int
	Header  http.Header
	Cookies []*http.Cookie // those that it set
	Body    string
}

// Browser returns a browser with no cookies.
func (s *Server) Browser() *Browser {
	jar, err := cookiejar.New(nil)
	require.NoError(s.t, err)
	return s.takeTurn(&Browser{Header: http.Header{}, server: s, jar: jar})
}

func site() *url.URL {
	u, _ := url.Parse(URL)
	return u
}

// Cookies returns what the browser would send.
func (b *Browser) Cookies() []*http.Cookie { return b.jar.Cookies(site()) }

// SetCookie stores a cookie as if the server had set it.
func (b *Browser) SetCookie(name, value string) {
	b.jar.SetCookies(site(), []*http.Cookie{{Name: name, Value: value, Path: "/"}}) //nolint:gosec // a client's copy
}

// Get fetches a path.
func (b *Browser) Get(path string) Page {
	b.server.t.Helper()
	return b.fetch(http.MethodGet, path, nil)
}

// Post sends a value to a path, as JSON.
func (b *Browser) Post(path string, value any) Page {
	b.server.t.Helper()
	body, err := json.Marshal(value)
	require.NoError(b.server.t, err)
	return b.fetch(http.MethodPost, path, bytes.NewReader(body))
}

func (b *Browser) fetch(method, path string, body io.Reader) Page {
	t := b.server.t
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, URL+path, body)
	require.NoError(t, err)
	request.Header = b.Header.Clone()
	response, err := b.client(new(*memnet.Conn)).Do(request)
	require.NoError(t, err)
	defer func() { _ = response.Body.Close() }()
	return b.read(response)
}

// Tab connects to /ws and waits for the state of me.
func (b *Browser) Tab() *Tab {
	b.server.t.Helper()
	return b.TabAt("/ws")
}

// TabAt is [Browser.Tab] for a path with a query.
func (b *Browser) TabAt(path string) *Tab {
	t := b.server.t
	t.Helper()
	tab, page := b.Dial(path)
	require.NotNil(t, tab, "the handshake got %d: %s", page.Status, page.Body)
	tab.await(patience, "the state of me", func() bool { return len(tab.inbox.frames) > 0 })
	tab.ID = tab.Text("me", "id")
	return tab
}

// Dial makes a handshake and waits for nothing more. The tab is nil if the server refused.
func (b *Browser) Dial(path string) (*Tab, Page) {
	t := b.server.t
	t.Helper()
	var link *memnet.Conn
	ws, response, err := websocket.Dial(context.Background(), URL+path, &websocket.DialOptions{ //nolint:bodyclose // Dial does
		HTTPClient: b.client(&link), HTTPHeader: b.Header, Subprotocols: b.Subprotocols,
	})
	require.NotNil(t, response, "no answer to the handshake: %v", err)
	if err != nil {
		return nil, b.read(response)
	}
	tab := newTab(b, path, ws, link)
	tab.Handshake = response.Header
	return tab, b.read(response)
}

// client is good for one request, and leaves its connection in link.
func (b *Browser) client(link **memnet.Conn) *http.Client {
	return &http.Client{Jar: b.jar, Transport: &http.Transport{
		DisableKeepAlives: true,
		DialContext: func(context.Context, string, string) (conn net.Conn, err error) {
			*link, err = b.server.listener.Dial()
			return *link, err
		},
	}}
}

func (b *Browser) read(response *http.Response) Page {
	page := Page{Status: response.StatusCode, Header: response.Header, Cookies: response.Cookies()}
	if response.Body != nil {
		body, err := io.ReadAll(response.Body)
		require.NoError(b.server.t, err)
		page.Body = string(body)
	}
	return page
}
