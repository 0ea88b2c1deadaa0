package topic

import (
	"slices"
	"sync"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
)

// Crowd is an audience that is served beside its owner's loop, so that its size
// delays nobody else. Views that come faster than it can send them are merged.
// Any goroutine may call its methods, which take effect in order and never wait.
type Crowd struct {
	audience Audience // owned by the goroutine that runs the jobs

	mu      sync.Mutex
	jobs    []crowdJob
	running bool
}

// crowdJob shows a view or, without one, changes the audience.
type crowdJob struct {
	view     []byte
	events   Events
	phase    string
	change   func(*Audience)
	restates bool // so no later view may go before it
}

// Show sends a view. It replaces an unsent one of the same phase, so that nobody misses, say, the end of a game.
func (c *Crowd) Show(view []byte, events Events, phase string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for i := len(c.jobs) - 1; i >= 0; i-- {
		if job := &c.jobs[i]; job.restates {
			break
		} else if job.view != nil {
			if job.phase != phase {
				break
			}
			job.view, job.events = view, slices.Concat(job.events, events)
			job.events = job.events[max(0, len(job.events)-engine.MaxEvents):]
			return
		}
	}
	c.push(crowdJob{view: view, events: events, phase: phase})
}

// Restate sends everybody a whole view.
func (c *Crowd) Restate(view []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.push(crowdJob{change: func(a *Audience) { a.Restate(view) }, restates: true})
}

// Add sends sub the last view shown, and then calls added.
func (c *Crowd) Add(sub *Sub, added func()) {
	sub.assign(&c.audience)
	c.change(func(a *Audience) {
		a.admit(sub, a.view)
		added()
	})
}

// Remove stops sending to sub.
func (c *Crowd) Remove(sub *Sub) { c.change(func(a *Audience) { a.Remove(sub) }) }

// Dismiss tells everybody that the topic is gone.
func (c *Crowd) Dismiss() { c.change((*Audience).Dismiss) }

func (c *Crowd) change(change func(*Audience)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.push(crowdJob{change: change})
}

func (c *Crowd) push(job crowdJob) {
	c.jobs = append(c.jobs, job)
	if !c.running {
		c.running = true
		go c.run()
	}
}

func (c *Crowd) run() {
	var yielder loop.Yielder
	defer yielder.Close()
	for jobs := c.take(); len(jobs) > 0; jobs = c.take() {
		c.audience.yield = yielder.Yield
		for _, job := range jobs {
			if job.view != nil {
				c.audience.Answer(job.view, job.events, nil, 0)
			} else {
				job.change(&c.audience)
			}
		}
	}
}

func (c *Crowd) take() []crowdJob {
	c.mu.Lock()
	defer c.mu.Unlock()
	jobs := c.jobs
	c.jobs, c.running = nil, len(jobs) > 0
	return jobs
}
