package main

import (
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/throwdown-games/throwdown/cmd/throwdown/internal/webhook"
	"github.com/throwdown-games/throwdown/hub"
)

type webhookFlags struct {
	WebhookURL    string `placeholder:"URL" help:"Where to post each finished game, until it is taken."`
	WebhookSecret string `placeholder:"SECRET" help:"The whsec_ secret that signs those posts."`
}

// apply quotes neither flag in its errors, since a URL can hold a secret too.
func (f webhookFlags) apply(config *hub.Config) error {
	address := strings.TrimSpace(f.WebhookURL)
	if address == "" && strings.TrimSpace(f.WebhookSecret) == "" {
		return nil
	}
	parsed, err := url.Parse(address)
	if err == nil && parsed.Port() != "" {
		_, err = strconv.ParseUint(parsed.Port(), 10, 16)
	}
	if err != nil || (parsed.Scheme != "http" && parsed.Scheme != "https") || parsed.Hostname() == "" {
		return errors.New("--webhook-url must be an address such as https://example.com/results")
	}
	key, err := webhook.ParseSecret(f.WebhookSecret)
	if err != nil {
		return fmt.Errorf("--webhook-secret %w", err)
	}
	config.Deliver = webhook.Sender{URL: address, Key: key}.Deliver
	return nil
}
