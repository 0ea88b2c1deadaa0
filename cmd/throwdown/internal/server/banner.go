package server

import (
	"fmt"
	"net"

	"github.com/throwdown-games/throwdown/cmd/throwdown/internal/openfiles"
)

func (c *Config) printBanner(files openfiles.Budget, e *entrance, adminListener net.Listener) {
	fmt.Printf("Throwdown is running. Play at %s\n", e.own+c.Hub.Prefix)
	if c.Hub.PublicURL != "" {
		fmt.Printf("Links lead to %s\n", c.Hub.PublicURL+c.Hub.Prefix)
	} else if e.lan != "" {
		fmt.Printf("Others on your network can play at %s\n%s", e.lan+c.Hub.Prefix, textQR(e.lan+c.Hub.Prefix))
	}
	if c.OnPlatform {
		fmt.Printf("PORT is set, so the server listens on every interface\n")
	}
	if e.plain != nil {
		fmt.Printf("Plain HTTP at %s is redirected to HTTPS\n", c.RedirectAddr)
	}
	if adminListener != nil {
		fmt.Printf("Admin routes are at %s\n", localURL(adminListener))
	}
	if files.Sockets < c.Hub.MaxConns {
		fmt.Printf("The limit on open files (ulimit -n) is %d, so the server takes %d players' connections, not %d\n", files.Limit, files.Sockets, c.Hub.MaxConns)
	}
	if c.HasWordList {
		fmt.Printf("Words refused in names and titles: %d\n", len(c.Hub.RefusedWords))
	}
	store := c.Hub.DataDir
	if c.Hub.Cluster != nil {
		store = c.ClusterName
	}
	fmt.Printf("Games are saved in %s\n", store)
}
