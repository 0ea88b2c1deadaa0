// Package client plays on a Throwdown server from Go.
//
// [Dial] connects, and the [Client] then reconnects and watches its topics again
// by itself. Requests are methods. What the server shows arrives in a [Feed]:
// [Client.Me], [Client.Lobby], a [Room] from [Open] or [Watch], and a [Tournament].
//
// A refused request returns a [*wire.Error], which matches a code such as
// [wire.ErrNotFound] with [errors.Is]. Everything is safe for concurrent use.
package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"

	"github.com/throwdown-games/throwdown/client/wire"
)

// The errors that are not the server's refusals, for [errors.Is].
var (
	// ErrOffline means that the link is down, or went down before the answer came.
	// The request is not sent again: the next view shows whether it took effect.
	ErrOffline = errors.New("not connected to the server")
	// ErrClosed means that the client or the feed has been closed.
	ErrClosed = errors.New("closed")
	// ErrDenied means that a handshake was answered with 401 or 403, as when a login has expired, or that the
	// player is banned or deleted. If the client had been connected, it has ended, and the error matches [ErrClosed] too.
	ErrDenied = errors.New("access denied")
	// ErrGone means that the room no longer exists, or that the player has left it.
	ErrGone = errors.New("the room is gone")
)

// Options adjust [Dial]. All are optional.
type Options struct {
	// IdentityFile keeps the player across runs, one for each server. The file and its
	// folder are made if missing. Whoever can read it can play as them. Without it, each Dial is a new player.
	IdentityFile string
	// Bot marks the player as a bot in the lobby.
	Bot bool
	// Header is sent with each handshake, for a server that has a login of its own.
	Header http.Header
	// HTTPClient makes the handshakes. The default is [http.DefaultClient].
	HTTPClient *http.Client
	// PlainJSON has patches come as text, which is larger but can be read in a packet capture.
	PlainJSON bool
}

// Client is one player's connection to a server.
type Client struct {
	dialer  *dialer
	stop    context.CancelFunc
	stopped chan struct{}
	me      *topic

	mu     sync.Mutex // also guards every topic, feed and link
	link   *link      // nil while offline
	topics map[string]*topic
	err    error // why the client has ended
}

// Dial connects to the server at url, such as "127.0.0.1:8080" or
// "https://example.com/games", and returns once it knows who the player is. It tries once, for
// up to 10 seconds. ctx bounds only that try: the client lives until [Client.Close]. opts may be nil.
func Dial(ctx context.Context, url string, opts *Options) (*Client, error) {
	if opts == nil {
		opts = &Options{}
	}
	d, err := newDialer(url, *opts)
	if err != nil {
		return nil, err
	}
	first, err := d.dial(ctx)
	if err != nil {
		return nil, fmt.Errorf("cannot connect to %s: %w", d.server, err)
	}
	life, stop := context.WithCancel(context.WithoutCancel(ctx))
	c := &Client{dialer: d, stop: stop, stopped: make(chan struct{}), me: newTopic(wire.TopicMe)}
	c.me.feeds = 1 // the client's own, so that it is never unwatched
	c.topics = map[string]*topic{wire.TopicMe: c.me}
	c.attach(first)
	go c.stayConnected(life, first)
	return c, nil
}

// Close disconnects, ends every feed and request with [ErrClosed], and waits for
// the client's goroutines. The player keeps their seats. It may be called more than once.
func (c *Client) Close() error {
	c.end(ErrClosed)
	<-c.stopped
	return nil
}

func (c *Client) end(reason error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.err == nil {
		c.err = reason
	}
	for _, t := range c.topics {
		c.drop(t, c.err)
	}
	c.stop()
}

// ID returns the player's public id. It changes only if the server has forgotten them.
func (c *Client) ID() string {
	me := c.Me()
	defer me.Close()
	return me.View().ID
}

// Online reports whether the link is up. The feeds of [Client.Me] wake when that changes.
func (c *Client) Online() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.link != nil && c.err == nil
}

// Me returns a new feed of the player's name, rooms and challenges. It need not be closed.
func (c *Client) Me() *Feed[wire.Me] {
	c.mu.Lock()
	defer c.mu.Unlock()
	return newFeed[wire.Me](c, c.me)
}

// Lobby returns a new feed of who is online and what can be watched. It is up to a second late.
func (c *Client) Lobby(ctx context.Context) (*Feed[wire.Lobby], error) {
	return subscribe[wire.Lobby](ctx, c, wire.TopicLobby)
}
