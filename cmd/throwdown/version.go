package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/throwdown-games/throwdown/client/wire"
)

type versionCommand struct{}

func (versionCommand) Help() string { return "Example:\n\n  throwdown version" }

// Run prints the version that the go command stamped: a tag, or the commit's time and hash.
func (versionCommand) Run() error {
	version := "(devel)"
	if build, stamped := debug.ReadBuildInfo(); stamped {
		version = build.Main.Version
	}
	_, err := fmt.Printf("throwdown %s, protocol %s, %s %s/%s\n", version, wire.Subprotocol, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
