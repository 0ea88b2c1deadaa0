package socket

import (
	"sync"
	"time"

	"github.com/gobwas/ws"

	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/when"
)

// At a tick a second, a link is probed at most 2.1 s after its last byte, and so found silent within 5 s of a cut.
const (
	quietFor   = 900 * time.Millisecond
	answerTime = 2800 * time.Millisecond
)

// probe finds a dead link much sooner than the heartbeat, but only on request, and closes nothing.
type probe struct {
	question question

	// These belong to the caller of ProbeIfQuiet.
	lookedAt  time.Time
	lastReads uint32

	mu        sync.Mutex
	silent    bool
	stopped   bool
	onSilence func(silent bool)
}

// question is a probe's ping. It has a lock of its own, since a probe begins under locks that onSilence takes.
type question struct {
	mu    sync.Mutex
	due   time.Time // zero unless one is under way
	reads uint32
	alarm loop.Alarm
}

// OnSilence sets what to call when a probe gets no answer, and again before the next thing that the client
// sends is served. It must not wait, and must be set before the first probe.
func (c *Conn) OnSilence(changed func(silent bool)) { c.probe.onSilence = changed }

// IfHeard calls do, unless the client is silent or reading has ended. Neither begins until do returns, so it must not wait.
func (c *Conn) IfHeard(do func()) {
	c.probe.mu.Lock()
	defer c.probe.mu.Unlock()
	if !c.probe.silent && !c.probe.stopped {
		do()
	}
}

// ProbeIfQuiet probes a client that has sent nothing since an earlier call. One goroutine may call it at a time.
func (c *Conn) ProbeIfQuiet() {
	p, now := &c.probe, time.Now()
	if now.Sub(p.lookedAt) < quietFor {
		return
	}
	if c.reader.silentSince(p.lastReads) {
		c.Probe()
	}
	p.lookedAt, p.lastReads = now, c.reader.reads.Load()|1 // the wait that is under way, or else the next
}

// Probe pings the client, unless a probe is under way. It does not wait.
func (c *Conn) Probe() {
	q := &c.probe.question
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.due.IsZero() || c.link.closing.Load() {
		return
	}
	q.due, q.reads = time.Now().Add(answerTime), c.reader.reads.Load()|1
	if q.alarm.Ring == nil {
		q.alarm.Ring = c.probeExpired
	}
	q.alarm.Set(q.due)
	c.link.queue(ws.OpPing, nil)
	c.link.flushWithin(time.Millisecond) // a view usually follows
}

func (c *Conn) probeExpired() {
	q := &c.probe.question
	q.mu.Lock()
	expired, reads := when.Due(q.due, time.Now()), q.reads
	if expired {
		q.due = time.Time{}
	}
	q.mu.Unlock()
	c.probe.mu.Lock()
	defer c.probe.mu.Unlock()
	if expired && c.reader.silentSince(reads) {
		c.probe.set(true)
	}
}

func (q *question) end() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.due = time.Time{}
	q.alarm.Set(q.due)
}

// heard is called by the reader after each read.
func (p *probe) heard() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.set(false)
}

// stop waits for a call of onSilence that is under way. None follows, once reading has ended.
func (p *probe) stop() {
	p.question.end()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stopped = true
}

func (p *probe) set(silent bool) {
	if p.silent != silent && !p.stopped {
		p.silent = silent
		p.onSilence(silent)
	}
}
