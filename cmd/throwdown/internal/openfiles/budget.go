// Package openfiles keeps a server's connections within the process's limit on open files.
package openfiles

import "fmt"

const leastLimit = 64

// Budget shares out the limit. What it leaves is for the store, NATS and the admin listener.
type Budget struct {
	Limit int
	// Sockets is the most WebSockets, and Plain the most other connections to the public listener.
	Sockets, Plain int
}

// Plan gives as many of the wanted WebSockets as the limit allows.
func Plan(wanted int) (Budget, error) {
	files, err := limit()
	if err != nil {
		return Budget{}, fmt.Errorf("cannot read the limit on open files: %w", err)
	}
	if files < leastLimit {
		return Budget{}, fmt.Errorf("the limit on open files (ulimit -n) is %d; raise it to at least %d", files, leastLimit)
	}
	conns := files - min(max(files/8, 32), 512)
	sockets := min(wanted, conns-min(conns/4, 1024))
	return Budget{Limit: files, Sockets: sockets, Plain: conns - sockets}, nil
}
