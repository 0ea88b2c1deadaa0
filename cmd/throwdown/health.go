package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"
)

// healthTime is less than the 5 s that the image's health check is given, so that the reason gets printed.
const healthTime = 4 * time.Second

// healthCommand asks a listener of its own, because a container's health check is not told the server's
// flags, and so could not know its port, prefix or certificate.
type healthCommand struct {
	HealthAddr string `required:"" placeholder:"ADDR" help:"The server's --health-addr, or its --admin-addr."`
}

func (*healthCommand) Help() string {
	return "Example:\n\n  throwdown serve --health-addr 127.0.0.1:8079 &\n  throwdown health --health-addr 127.0.0.1:8079"
}

func (c *healthCommand) Run(ctx context.Context) error {
	addr := strings.TrimSpace(c.HealthAddr)
	if _, _, err := net.SplitHostPort(addr); err != nil || strings.ContainsAny(addr, "/@?#") {
		return fmt.Errorf("--health-addr: %q is not HOST:PORT or :PORT", addr)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+addr+"/readyz", nil)
	if err != nil {
		return fmt.Errorf("--health-addr: %w", err)
	}
	direct := &http.Client{Transport: &http.Transport{}, Timeout: healthTime}
	response, err := direct.Do(request)
	if err != nil {
		return fmt.Errorf("the server does not answer: %w", err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		reason, _ := io.ReadAll(io.LimitReader(response.Body, 200))
		return fmt.Errorf("the server is not ready: %d %q", response.StatusCode, strings.TrimSpace(string(reason)))
	}
	_, err = fmt.Println("ready")
	return err
}
