package hubtest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"
)

// Answer waits for the answer to a request made with [Tab.Send].
func (tab *Tab) Answer(id int) Message {
	tab.t.Helper()
	return tab.answerWithin(patience, id)
}

func (tab *Tab) answerWithin(limit time.Duration, id int) (answer Message) {
	tab.t.Helper()
	tab.await(limit, fmt.Sprint("the answer to request ", id), func() (answered bool) {
		answer, answered = tab.inbox.answers[id]
		return answered
	})
	return answer
}

// Answered is [Tab.Answer] without the wait.
func (tab *Tab) Answered(id int) (answer Message, answered bool) {
	tab.mu.Lock()
	defer tab.mu.Unlock()
	answer, answered = tab.inbox.answers[id]
	return answer, answered
}

// Do sends a request and returns its answer, whatever that is.
func (tab *Tab) Do(request Request) Message {
	tab.t.Helper()
	return tab.Answer(tab.Send(request))
}

// DoWithin is [Tab.Do] for an answer that takes longer.
func (tab *Tab) DoWithin(limit time.Duration, request Request) Message {
	tab.t.Helper()
	return tab.answerWithin(limit, tab.Send(request))
}

// OK sends a request that must succeed.
func (tab *Tab) OK(request Request) Message {
	tab.t.Helper()
	answer := tab.Do(request)
	if answer.Type == "error" {
		tab.fatal(fmt.Sprint("refused: ", request))
	}
	return answer
}

// Refused sends a request that must fail with the given code.
func (tab *Tab) Refused(code string, request Request) Message {
	tab.t.Helper()
	answer := tab.Do(request)
	if answer.Code != code {
		tab.t.Errorf("want %s for %v\ngot %s", code, request, answer.Raw)
	}
	return answer
}

// Has checks a topic's view as it is now against a pattern: JSON, formatted as by
// fmt.Sprintf, that names only the fields that matter. In it null means absent, and {} means empty.
func (tab *Tab) Has(topic, pattern string, args ...any) {
	tab.t.Helper()
	want := fmt.Sprintf(pattern, args...)
	if !tab.locked(tab.matcher(topic, want)) {
		tab.fatal("want " + want + "\nin " + tab.View(topic))
	}
}

// Sees is [Tab.Has] for a view that may still be on its way.
func (tab *Tab) Sees(topic, pattern string, args ...any) {
	tab.t.Helper()
	tab.SeesWithin(patience, topic, pattern, args...)
}

// SeesWithin is [Tab.Sees] for something that takes longer.
func (tab *Tab) SeesWithin(limit time.Duration, topic, pattern string, args ...any) {
	tab.t.Helper()
	want := fmt.Sprintf(pattern, args...)
	tab.await(limit, want+" in "+topic, tab.matcher(topic, want))
}

func (tab *Tab) matcher(topic, pattern string) func() bool {
	tab.t.Helper()
	want := decode([]byte(pattern))
	require.NotNil(tab.t, want, "the pattern is not JSON: %s", pattern)
	return func() bool { return matches(want, tab.inbox.views[topic].tree) }
}

// Is checks the whole of a topic's view as it is now.
func (tab *Tab) Is(topic, whole string, args ...any) {
	tab.t.Helper()
	require.JSONEq(tab.t, fmt.Sprintf(whole, args...), tab.View(topic))
}

// View returns a topic's last state with all later patches applied, or "" if it is not watched.
func (tab *Tab) View(topic string) string {
	tab.mu.Lock()
	defer tab.mu.Unlock()
	return string(tab.inbox.views[topic].raw)
}

// Topics returns the watched topics, sorted.
func (tab *Tab) Topics() []string {
	tab.mu.Lock()
	defer tab.mu.Unlock()
	return slices.Sorted(maps.Keys(tab.inbox.views))
}

// Get returns what a view holds at a path such as "state.piece.y", or nil.
func (tab *Tab) Get(topic, path string) any {
	tab.mu.Lock()
	defer tab.mu.Unlock()
	value := tab.inbox.views[topic].tree
	for key := range strings.SplitSeq(path, ".") {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	return value
}

// Text returns the string that a view must have at a path.
func (tab *Tab) Text(topic, path string) string {
	tab.t.Helper()
	return typed[string](tab, topic, path)
}

// Int returns the number that a view must have at a path.
func (tab *Tab) Int(topic, path string) int {
	tab.t.Helper()
	return int(typed[float64](tab, topic, path))
}

// Keys returns the sorted keys of the object that a view must have at a path.
func (tab *Tab) Keys(topic, path string) []string {
	tab.t.Helper()
	return slices.Sorted(maps.Keys(typed[map[string]any](tab, topic, path)))
}

func typed[T any](tab *Tab, topic, path string) T {
	tab.t.Helper()
	value, found := tab.Get(topic, path).(T)
	if !found {
		tab.fatal(fmt.Sprintf("no %T at %s in %s", value, path, tab.View(topic)))
	}
	return value
}

// Key returns the key that the server sent first of all, or "".
func (tab *Tab) Key() (key string) {
	tab.locked(func() bool {
		key = tab.inbox.key
		return true
	})
	return key
}

// Frames returns all that the connection has received.
func (tab *Tab) Frames() []Message {
	tab.mu.Lock()
	defer tab.mu.Unlock()
	return slices.Clone(tab.inbox.frames)
}

// During returns the frames that arrive from just before do until its effects have settled.
func (tab *Tab) During(do func()) []Message {
	Settle()
	before := len(tab.Frames())
	do()
	Settle()
	return tab.Frames()[before:]
}

// Gone waits for a topic's gone message.
func (tab *Tab) Gone(topic string) {
	tab.t.Helper()
	tab.await(patience, "gone on "+topic, func() bool {
		return slices.ContainsFunc(tab.inbox.frames, func(m Message) bool { return m.Type == "gone" && m.Topic == topic })
	})
}

// Closed waits for the server to close the connection with a code, and returns the reason.
func (tab *Tab) Closed(code websocket.StatusCode) string {
	tab.t.Helper()
	tab.await(patience, "the connection to close", func() bool { return tab.ended != nil })
	var closed websocket.CloseError
	require.ErrorAs(tab.t, tab.ended, &closed)
	require.Equal(tab.t, code, closed.Code, closed.Reason)
	return closed.Reason
}
