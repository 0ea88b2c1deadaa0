package proc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

// Admin returns a page of Throwdown's admin listener.
func (s *Server) Admin(ctx context.Context, path string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	return Get(ctx, s.AdminURL+path)
}

// CheckStore returns an error if any write has failed: a ticking game plays on regardless, and would look cheap.
func (s *Server) CheckStore(ctx context.Context) error {
	if s.AdminURL == "" {
		return nil
	}
	page, err := s.Admin(ctx, "/metrics")
	if err == nil && !bytes.Contains(page, []byte("\nthrowdown_store_errors_total 0\n")) {
		return errors.New("writes to the store failed")
	}
	return err
}

// Get returns a page, and keeps no connection.
func Get(ctx context.Context, url string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	request.Close = true // an idle connection would count among the server's goroutines
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s", url, response.Status)
	}
	return io.ReadAll(response.Body)
}
