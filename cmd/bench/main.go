// Bench measures Throwdown beside other servers and by itself, and prints one table.
// "bench load URL" puts a load on a Throwdown that is already running.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	var err error
	if args := os.Args[1:]; len(args) > 0 && args[0] == "load" {
		err = load(ctx, args[1:])
	} else {
		err = bench(ctx, args)
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func newFlags(usage string) *flag.FlagSet {
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	flags.Usage = func() {
		fmt.Fprintf(flags.Output(), "Usage: %s\n\n", usage)
		flags.PrintDefaults()
	}
	return flags
}

func parse(flags *flag.FlagSet, args []string) error {
	err := flags.Parse(args)
	if flags.NArg() > 0 {
		err = errors.Join(err, fmt.Errorf("unexpected %q; see -help", flags.Arg(0)))
	}
	return err
}
