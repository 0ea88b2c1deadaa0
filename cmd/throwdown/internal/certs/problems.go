package certs

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"strings"
)

// problemLog logs what goes wrong between autocert and the authority. autocert drops
// the reason why a challenge failed, such as a wrong DNS record, and every error of a renewal.
type problemLog struct {
	next http.RoundTripper
	log  *slog.Logger
}

// problem is RFC 8555's error document.
type problem struct{ Type, Detail string }

func (p problemLog) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := p.next.RoundTrip(request)
	if err != nil {
		p.log.Warn("cannot reach the certificate authority", "host", request.URL.Host, "error", err)
		return nil, err
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, 1<<20))
	if err := errors.Join(err, response.Body.Close()); err != nil {
		return nil, err
	}
	response.Body = io.NopCloser(bytes.NewReader(body))

	var answer struct {
		problem
		Challenges []struct{ Error problem }
	}
	_ = json.Unmarshal(body, &answer) // a certificate is not JSON, and holds no problem
	p.note(answer.problem)
	for _, challenge := range answer.Challenges {
		p.note(challenge.Error)
	}
	return response, nil
}

func (p problemLog) note(found problem) {
	if found.Detail != "" && !strings.HasSuffix(found.Type, ":badNonce") { // which is routine, and is retried
		p.log.Warn("the certificate authority reports a problem", "detail", found.Detail)
	}
}
