// Command rps plays one round of rock, paper, scissors against the computer.
package main

import (
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/throwdown-games/throwdown/engine"
)

const usage = `Usage: rps

Plays one round of rock, paper, scissors against the computer.
Answer the prompt with r, p, s or the whole word, or pipe it in: echo r | rps
`

const (
	exitFailure = 1
	exitUsage   = 2
)

func main() {
	var seed engine.Seed
	rand.Read(seed[:])
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr, seed))
}

// run is the whole command. It returns the exit status.
func run(args []string, stdin io.Reader, stdout, stderr io.Writer, seed engine.Seed) int {
	if slices.ContainsFunc(args, asksForHelp) {
		fmt.Fprint(stdout, usage)
		return 0
	}
	if len(args) > 0 {
		fmt.Fprintf(stderr, "rps: unexpected argument %.40q\n\n%s", args[0], usage)
		return exitUsage
	}
	if err := play(stdin, stdout, seed); err != nil {
		fmt.Fprintf(stderr, "\nrps: %v\n", err) // the prompt left its line open
		return exitFailure
	}
	return 0
}

func asksForHelp(arg string) bool { return arg == "-h" || arg == "-help" || arg == "--help" }
