// Command throwdown is the Throwdown game server.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/battle"
	"github.com/throwdown-games/throwdown/engine/rpsls"
	"github.com/throwdown-games/throwdown/engine/tetris"
)

type commands struct {
	Serve   serveCommand   `cmd:"" help:"Run the game server."`
	Play    playCommand    `cmd:"" help:"Play in this terminal, alone or on a server."`
	Bots    botsCommand    `cmd:"" help:"Fill a server with bots to watch and to challenge."`
	Verify  verifyCommand  `cmd:"" help:"Replay a finished game's record and confirm its result."`
	Check   checkCommand   `cmd:"" help:"Say what is damaged in a store or a backup."`
	Compact compactCommand `cmd:"" help:"Give a store's free space back to the disk."`
	Migrate migrateCommand `cmd:"" help:"Copy a server's store into a cluster on NATS."`
	Health  healthCommand  `cmd:"" help:"Fail unless a server is ready, as a container's health check."`
	Version versionCommand `cmd:"" help:"Print the version."`
}

const description = `Throwdown is a real-time multiplayer game server.

Example:

  throwdown serve`

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once

	parser := kong.Must(&commands{},
		kong.Name("throwdown"), kong.Description(description), kong.DefaultEnvars(envPrefix),
		kong.BindTo(ctx, (*context.Context)(nil)), kong.ConfigureHelp(kong.HelpOptions{Compact: true}))
	parser.FatalIfErrorf(tidyEnvironment())
	args := os.Args[1:]
	if len(args) == 0 || args[0] == "help" {
		args = append(args[min(1, len(args)):], "--help")
	}
	command, err := parser.Parse(args)
	if err != nil {
		parser.Errorf("%s (see throwdown --help)", withoutSecrets(err.Error()))
		os.Exit(2)
	}
	parser.FatalIfErrorf(command.Run())
}

// games returns the games that this command ships. A tick of 0 is Tetris's own.
func games(tick time.Duration) []engine.Game {
	return []engine.Game{rpsls.New(), rpsls.Classic(), tetris.New(tick), battle.New(tick)}
}
