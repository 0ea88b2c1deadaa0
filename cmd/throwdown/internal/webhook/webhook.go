// Package webhook posts results as the Standard Webhooks specification (standardwebhooks.com) describes.
package webhook

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/hub"
)

// Sender posts to one receiver.
type Sender struct {
	URL string
	// Key is a secret as [ParseSecret] returns it.
	Key []byte
}

// ParseSecret returns the key in a secret of the form "whsec_" and base64. Its error does not quote the secret.
func ParseSecret(secret string) ([]byte, error) {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(strings.TrimSpace(secret), "whsec_"))
	if err != nil || len(key) < 24 || len(key) > 64 {
		return nil, errors.New(`must be "whsec_" and 24 to 64 bytes in base64, such as: echo whsec_$(openssl rand -base64 32)`)
	}
	return key, nil
}

type event struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      game      `json:"data"`
}

type game struct {
	ID      string                        `json:"id"`
	Game    string                        `json:"game"`
	Room    string                        `json:"room"`
	Players map[engine.Seat]engine.Player `json:"players"`
	Winner  engine.Seat                   `json:"winner,omitempty"`
	Ranks   map[engine.Seat]int           `json:"ranks,omitempty"`
	Reason  engine.Reason                 `json:"reason,omitempty"`
}

// client follows no redirect, which would turn the post into a get, and its answer into a false success.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// Deliver is for [hub.Config.Deliver].
func (s Sender) Deliver(ctx context.Context, r hub.Result) error {
	body, _ := json.Marshal(event{"game.finished", r.Ended, game{r.Record, r.Game, r.Room, r.Players, r.Winner, r.Ranks, r.Reason}}) // plain data
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.URL, bytes.NewReader(body))
	if err != nil {
		return err
	}
	sent, mac := strconv.FormatInt(time.Now().Unix(), 10), hmac.New(sha256.New, s.Key)
	fmt.Fprintf(mac, "%s.%s.%s", r.Record, sent, body)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Webhook-Id", r.Record)
	request.Header.Set("Webhook-Timestamp", sent)
	request.Header.Set("Webhook-Signature", "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	response, err := client.Do(request)
	if failure, is := errors.AsType[*url.Error](err); is { // which quotes the URL, and so any secret in it
		return fmt.Errorf("the webhook: %w", failure.Err)
	}
	defer func() { _ = response.Body.Close() }()
	_, _ = io.CopyN(io.Discard, response.Body, 4096) // so that the connection can be used again
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("the webhook's receiver answered %d", response.StatusCode)
	}
	return nil
}
