package moderation

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/rivo/uniseg"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
	"github.com/throwdown-games/throwdown/hub/internal/names"
	"github.com/throwdown-games/throwdown/hub/internal/players"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/when"
)

const (
	maxNoticeCharacters = 200
	maxNoticeBytes      = 2000
	noticeSubject       = "notice"
)

// notice is what everybody is shown.
type notice struct {
	Text  string    `json:"text,omitempty"`
	Until time.Time `json:"until,omitzero"`
}

var (
	notices  = store.Kind[notice]{Name: "notice", Version: 1}
	noticeID = ids.Derive("notice")
)

// noticeNews passes between nodes.
type noticeNews struct {
	notice
	Rev store.Rev `json:"rev"`
}

// board is this node's copy of the notice.
type board struct {
	mu     sync.Mutex
	newest noticeNews
	expiry loop.Alarm
}

// Notify shows everybody a line of text for a time or, if that is 0, until the next call. A blank text clears it.
func (s *Service) Notify(ctx context.Context, text string, lasts time.Duration) error {
	n := notice{Text: strings.Join(strings.Fields(strings.ToValidUTF8(text, "\uFFFD")), " ")}
	switch {
	case len(n.Text) > maxNoticeBytes || uniseg.GraphemeClusterCount(n.Text) > maxNoticeCharacters:
		return wire.ErrBadRequest.Errorf("A notice can have at most %d characters.", maxNoticeCharacters)
	case strings.ContainsFunc(n.Text, names.Disruptive):
		return wire.ErrBadRequest.Errorf("A notice cannot hold control characters or direction overrides.")
	case lasts < 0:
		return wire.ErrBadRequest.Errorf("A notice cannot last less than no time.")
	case lasts > 0 && n.Text != "":
		n.Until = time.Now().Add(lasts)
	}
	_, rev, err := notices.Update(ctx, s.Store, noticeID, func(stored *notice) error {
		*stored = n
		return nil
	})
	if err == nil {
		s.spread(noticeNews{n, rev})
	} else {
		s.Players.Eventually(func(ctx context.Context) error { return s.readNotice(ctx, s.spread) }) // it may have gone through
	}
	if n.Text == "" {
		return s.logged("cleared the notice", err)
	}
	return s.logged("put up a notice", err, "text", n.Text, "for", lasts)
}

// Notice returns the text that is shown now, if any, and when it expires, which is zero for never.
func (s *Service) Notice() (text string, until time.Time) {
	s.board.mu.Lock()
	defer s.board.mu.Unlock()
	n := s.board.newest.current()
	return n.Text, n.Until
}

func (n notice) current() notice {
	if when.Due(n.Until, time.Now()) {
		return notice{}
	}
	return n
}

// Missed says that news of the notice may have been lost. It does not wait.
func (s *Service) Missed() {
	s.Players.Eventually(func(ctx context.Context) error { return s.readNotice(ctx, s.post) })
}

func (s *Service) followNotice(ctx context.Context) {
	s.board.expiry.Ring = func() { s.post(noticeNews{}) }
	s.Backend.Subscribe(noticeSubject, func(message []byte) {
		var news noticeNews
		if json.Unmarshal(message, &news) == nil {
			s.post(news)
		}
	})
	if players.InDoubt(s.readNotice(ctx, s.post)) {
		s.Missed()
	}
}

func (s *Service) readNotice(ctx context.Context, then func(noticeNews)) error {
	n, rev, err := notices.Get(ctx, s.Store, noticeID)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	} else if err == nil {
		then(noticeNews{*n, rev})
	}
	return err
}

func (s *Service) spread(news noticeNews) {
	s.Backend.Publish(noticeSubject, news)
	s.post(news)
}

// post shows the newest notice to the players here, until it expires.
func (s *Service) post(news noticeNews) {
	b := &s.board
	b.mu.Lock()
	defer b.mu.Unlock()
	if news.Rev > b.newest.Rev {
		b.newest = news
	}
	n := b.newest.current()
	s.Directory.ShowNotice(n.Text)
	b.expiry.Set(time.Time{}) // in case it is what has rung
	b.expiry.Set(n.Until)
}
