package hubtest

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/compact"
	"github.com/throwdown-games/throwdown/hub/internal/memnet"
)

// Tab is one connection. It reads all the time. Its methods are for the test's goroutine.
type Tab struct {
	// ID is the player's id.
	ID string
	// Browser holds the tab's cookie.
	Browser *Browser
	// Handshake is the header of the answer that opened the connection.
	Handshake http.Header

	t       *testing.T
	path    string
	ws      *websocket.Conn
	link    *memnet.Conn
	arrived chan struct{}
	done    chan struct{}

	mu         sync.Mutex
	decoder    compact.Decoder
	inbox      inbox
	transcript []string
	ended      error
}

func newTab(b *Browser, path string, ws *websocket.Conn, link *memnet.Conn) *Tab {
	ws.SetReadLimit(1 << 20)
	tab := &Tab{
		Browser: b, t: b.server.t, path: path, ws: ws, link: link,
		arrived: make(chan struct{}, 1), done: make(chan struct{}),
		inbox: inbox{views: map[string]view{}, pending: map[int]Request{}, answers: map[int]Message{}},
	}
	go tab.read()
	tab.t.Cleanup(tab.finish)
	return tab
}

// NewTab opens another connection of the same player.
func (tab *Tab) NewTab() *Tab {
	tab.t.Helper()
	return tab.Browser.TabAt(tab.path)
}

func (tab *Tab) read() {
	defer close(tab.done)
	for err := error(nil); err == nil; {
		var kind websocket.MessageType
		var raw []byte
		kind, raw, err = tab.ws.Read(context.Background())
		tab.record(kind, raw, err)
		select {
		case tab.arrived <- struct{}{}:
		default:
		}
	}
}

func (tab *Tab) record(kind websocket.MessageType, raw []byte, err error) {
	tab.mu.Lock()
	defer tab.mu.Unlock()
	tab.ended = err
	if err != nil {
		tab.note("✕", err.Error())
		return
	}
	text, err := tab.asText(kind, raw)
	tab.note("←", string(text))
	if err == nil {
		err = tab.inbox.receive(text, raw)
	}
	if err != nil {
		tab.t.Errorf("a %v broke the protocol: %v\n%s", kind, err, tab.tail())
	}
}

func (tab *Tab) note(direction, text string) {
	tab.transcript = append(tab.transcript, time.Now().Format("04:05.000 ")+direction+" "+text)
}

func (tab *Tab) tail() string {
	return strings.Join(tab.transcript[max(0, len(tab.transcript)-12):], "\n")
}

// await fails the test unless holds, which runs under the lock, comes true in time.
func (tab *Tab) await(limit time.Duration, what string, holds func() bool) {
	tab.t.Helper()
	deadline := time.NewTimer(limit)
	defer deadline.Stop()
	for !tab.locked(holds) {
		select {
		case <-tab.arrived:
		case <-deadline.C:
			tab.fatal("waited " + limit.String() + " for " + what)
		}
	}
}

func (tab *Tab) locked(holds func() bool) bool {
	tab.mu.Lock()
	defer tab.mu.Unlock()
	return holds()
}

func (tab *Tab) fatal(problem string) {
	tab.t.Helper()
	tab.mu.Lock()
	defer tab.mu.Unlock()
	tab.t.Fatalf("%s\n%s", problem, tab.tail())
}

// finish checks that a connection that is still open is owed no answer.
func (tab *Tab) finish() {
	defer tab.Drop()
	if !tab.t.Failed() {
		tab.Resume()
		tab.await(patience, "an answer to every request", func() bool {
			return len(tab.inbox.pending) == 0 || tab.ended != nil
		})
	}
}

// Send sends a request with a fresh id, which it returns, and does not wait.
func (tab *Tab) Send(request Request) int {
	tab.t.Helper()
	id := int(tab.Browser.server.lastID.Add(1))
	request = maps.Clone(request)
	request["id"] = id
	tab.mu.Lock()
	tab.inbox.pending[id] = request
	tab.mu.Unlock()
	tab.Tell(request)
	return id
}

// Tell sends a request as it is, without adding an id.
func (tab *Tab) Tell(request Request) {
	tab.t.Helper()
	raw, err := json.Marshal(request)
	require.NoError(tab.t, err)
	tab.Write(websocket.MessageText, string(raw))
}

// Write sends any frame. On a closed connection it is lost, and the transcript says so.
func (tab *Tab) Write(kind websocket.MessageType, frame string) {
	tab.mu.Lock()
	tab.note("→", frame[:min(len(frame), 200)])
	tab.mu.Unlock()
	_ = tab.ws.Write(context.Background(), kind, []byte(frame))
}

// Close closes the connection with a handshake.
func (tab *Tab) Close() {
	_ = tab.ws.Close(websocket.StatusGoingAway, "")
	<-tab.done
}

// Drop closes the connection with no close frame.
func (tab *Tab) Drop() {
	_ = tab.link.Close()
	<-tab.done
	_ = tab.ws.CloseNow()
}

// Stall stops reading, and so answering pings. The connection stays open.
func (tab *Tab) Stall() { tab.link.Stall(true) }

// Choke is [Tab.Stall] with the network's buffers already full.
func (tab *Tab) Choke() { tab.link.Choke(true) }

// Throttle reads on, at only so many bytes a second.
func (tab *Tab) Throttle(rate int) {
	tab.link.Pace(time.Second / time.Duration(rate))
	tab.link.Stall(false)
}

// Resume undoes [Tab.Stall], [Tab.Choke] and [Tab.Throttle].
func (tab *Tab) Resume() {
	tab.link.Pace(0)
	tab.link.Choke(false)
	tab.link.Stall(false)
}

// Connected reports whether the tab has yet to see its connection end.
func (tab *Tab) Connected() bool { return tab.locked(func() bool { return tab.ended == nil }) }
