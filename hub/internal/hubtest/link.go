package hubtest

import (
	"bufio"
	"errors"
	"io"
	"net"
	"strconv"
	"strings"
	"sync"

	"github.com/throwdown-games/throwdown/hub/internal/memnet"
)

// Link is the network between one client and NATS. Pass it to nats.InProcessServer.
type Link struct {
	nats *NATS

	mu    sync.Mutex
	cut   bool
	loses func(subject, data string) bool
	pipes []*memnet.Conn // the client's ends
}

// Link returns a link that works.
func (n *NATS) Link() *Link { return &Link{nats: n} }

// InProcessConn connects, unless the link is cut.
func (l *Link) InProcessConn() (net.Conn, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.cut {
		return nil, errors.New("the link is cut")
	}
	server, err := l.nats.server.InProcessConn()
	if err != nil {
		return nil, err
	}
	client, far := memnet.Pipe()
	client.Unbound() // nats.go writes under a mutex, and a wait for one stops the fake clock
	l.pipes = append(l.pipes, client)
	go l.carryUp(far, server)
	go func() {
		_, _ = io.Copy(far, server)
		_, _ = io.Copy(io.Discard, server) // a client that has gone may still have something on its way
		_ = far.Close()
	}()
	return client, nil
}

// carryUp passes on the client's commands one by one: a line and, for a publish, the bytes that it announces.
func (l *Link) carryUp(from io.Reader, to io.WriteCloser) {
	defer func() { _ = to.Close() }()
	for commands := bufio.NewReader(from); ; {
		line, err := commands.ReadString('\n')
		if err != nil {
			return
		}
		var data []byte
		if words := strings.Fields(line); words[0] == "PUB" || words[0] == "HPUB" {
			size, _ := strconv.Atoi(words[len(words)-1])
			data = make([]byte, size+len("\r\n"))
			if _, err := io.ReadFull(commands, data); err != nil {
				return
			}
			if l.lost(words[1], string(data[:size])) {
				continue
			}
		}
		if _, err := to.Write(append([]byte(line), data...)); err != nil {
			return
		}
	}
}

func (l *Link) lost(subject, data string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.loses != nil && l.loses(subject, data)
}

// Lose drops each message of the client's for which which is true. Nil drops none.
func (l *Link) Lose(which func(subject, data string) bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.loses = which
}

// Cut makes the link go silent both ways, with no error at either end, and refuses new connections.
func (l *Link) Cut() { l.setCut(true) }

// Break is [Link.Cut] with the connections closed, as when the client's process is killed.
func (l *Link) Break() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.cut = true
	for _, p := range l.pipes {
		_ = p.Close()
	}
	l.pipes = nil
}

// Mend undoes [Link.Cut]. What the client sent meanwhile arrives now, even if it has given up the connection.
func (l *Link) Mend() { l.setCut(false) }

func (l *Link) setCut(cut bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.cut = cut
	for _, p := range l.pipes {
		p.Cut(cut)
	}
}
