package main

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"strconv"
	"strings"

	"github.com/throwdown-games/throwdown/cmd/throwdown/internal/textfile"
	"github.com/throwdown-games/throwdown/hub"
)

// parseAddr settles where to listen: --addr, or else PORT as hosting platforms set it, or else a default.
func (c *serveCommand) parseAddr() error {
	port := textfile.Trim(os.Getenv("PORT"))
	switch {
	case c.Addr != "":
	case port != "":
		if _, err := strconv.ParseUint(port, 10, 16); err != nil {
			return fmt.Errorf("PORT: %q is not a number up to 65535; correct it, or give --addr", port)
		}
		c.Addr, c.onPlatform = ":"+port, true
	case c.TLS.automatic():
		c.Addr = ":443"
	default:
		c.Addr = "127.0.0.1:8080"
	}
	return nil
}

// parseLinks tidies the prefix, and leaves the public URL an origin. The hub checks what remains.
func (c *serveCommand) parseLinks() error {
	c.Prefix = strings.TrimSuffix("/"+strings.Trim(strings.TrimSpace(c.Prefix), "/"), "/")
	c.PublicURL = strings.TrimRight(strings.TrimSpace(c.PublicURL), "/")
	public, _ := url.Parse(c.PublicURL)
	switch {
	case public == nil || public.Host == "": // unset, or for the hub to refuse
	case public.Path != "" && public.Path != c.Prefix:
		return fmt.Errorf("--public-url must be a scheme and a host alone; to serve under %q, give that to --prefix", public.Path)
	case public.Scheme == "http" && c.TLS.enabled():
		return errors.New("--public-url must start with https:// when the server has a certificate")
	default:
		c.PublicURL = strings.TrimSuffix(c.PublicURL, public.Path)
	}
	return nil
}

// openHub is [hub.New], with the flag's name on an error about a setting, and the cure on one about the data folder.
func openHub(config hub.Config) (*hub.Hub, error) {
	h, err := hub.New(config)
	for setting, flag := range map[string]string{"the prefix ": "--prefix", "the public URL ": "--public-url", "the allowed origin ": "--allow-origin"} {
		if err != nil && strings.HasPrefix(err.Error(), setting) {
			return nil, fmt.Errorf("%s: %w", flag, err)
		}
	}
	if config.Cluster == nil {
		err = explainDataFolder(err, config.DataDir)
	}
	return h, err
}
