package main

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
)

const wantPrompt = "Choose rock (r), paper (p), or scissors (s): "

type outcome struct {
	status         int
	stdout, stderr string
}

func rps(stdin io.Reader, seed byte, args ...string) outcome {
	var stdout, stderr bytes.Buffer
	status := run(args, stdin, &stdout, &stderr, engine.Seed{seed})
	return outcome{status, stdout.String(), stderr.String()}
}

func typed(text string) outcome { return rps(strings.NewReader(text), 0) }

func TestTheNineRoundsReadAsWritten(t *testing.T) {
	var want []outcome
	for _, round := range []string{
		"Player chose rock.\nComputer chose rock.\nTie!\n",
		"Player chose rock.\nComputer chose paper.\nPaper beats rock, Computer wins!\n",
		"Player chose rock.\nComputer chose scissors.\nRock beats scissors, Player wins!\n",
		"Player chose paper.\nComputer chose rock.\nPaper beats rock, Player wins!\n",
		"Player chose paper.\nComputer chose paper.\nTie!\n",
		"Player chose paper.\nComputer chose scissors.\nScissors beats paper, Computer wins!\n",
		"Player chose scissors.\nComputer chose rock.\nRock beats scissors, Computer wins!\n",
		"Player chose scissors.\nComputer chose paper.\nScissors beats paper, Player wins!\n",
		"Player chose scissors.\nComputer chose scissors.\nTie!\n",
	} {
		want = append(want, outcome{stdout: wantPrompt + round})
	}
	seen := map[outcome]bool{}
	for seed := range byte(30) {
		for _, entry := range []string{"r\n", "p\n", "s\n"} {
			got := rps(strings.NewReader(entry), seed)
			require.Contains(t, want, got)
			seen[got] = true
		}
	}
	assert.Len(t, seen, len(want))
}

func TestWhatPeopleTypeWorksLikeTheCleanForm(t *testing.T) {
	for shape, forms := range map[string][]string{
		"rock":     {"r\n", "R\n", "r", "r\r\n", " \tr  \n", "rock\n", "ROCK", "r\np\n"},
		"paper":    {"p\n", "P\r\n", " Paper \r\n", "p\u00a0\n"},
		"scissors": {"s\n", "S", "sCiSsOrS\n"},
	} {
		for _, form := range forms {
			got := typed(form)
			assert.Contains(t, got.stdout, "Player chose "+shape+".\n", "%q", form)
			assert.Equal(t, typed(shape[:1]+"\n"), got, "%q", form)
		}
	}
}

func TestAnInvalidEntryEndsTheProgram(t *testing.T) {
	for _, entry := range []string{"b\n", "\n", "\r\n", "  ", "ro\n", "r p\n", "lizard\n", "spock\n", "\xff\x00\n", "b\nr\n", "\nr\n"} {
		assert.Equal(t, outcome{stdout: wantPrompt + "Invalid entry, try again.\n"}, typed(entry), "%q", entry)
	}
}

func TestAHugeLineIsRefusedWithoutReadingItAll(t *testing.T) {
	line := strings.NewReader("r" + strings.Repeat(" ", 1<<20) + "x\n")
	assert.Equal(t, outcome{stdout: wantPrompt + "Invalid entry, try again.\n"}, rps(line, 0))
	assert.Greater(t, line.Len(), 1<<19)
}

func TestInputThatEndsBeforeAnEntryFails(t *testing.T) {
	got := typed("")
	assert.Equal(t, 1, got.status)
	assert.Equal(t, wantPrompt, got.stdout)
	assert.Contains(t, got.stderr, "ended before any entry")
}

func TestAReadErrorIsNamed(t *testing.T) {
	got := rps(iotest.ErrReader(errors.New("is a directory")), 0)
	assert.Equal(t, outcome{1, wantPrompt, "\nrps: is a directory\n"}, got)
}

func TestAWriteErrorIsNamed(t *testing.T) {
	reader, closed := io.Pipe()
	require.NoError(t, reader.Close())
	var stderr bytes.Buffer
	assert.Equal(t, 1, run(nil, strings.NewReader("r\n"), closed, &stderr, engine.Seed{}))
	assert.Contains(t, stderr.String(), "closed pipe")
}

func TestHelpPlaysNoRound(t *testing.T) {
	for _, flag := range []string{"-h", "-help", "--help"} {
		assert.Equal(t, outcome{stdout: usage}, rps(strings.NewReader("r\n"), 0, flag))
	}
}

func TestAStrayArgumentIsRefusedAndQuoted(t *testing.T) {
	got := rps(strings.NewReader("r\n"), 0, "rock\x1b[2J")
	assert.Equal(t, outcome{status: 2, stderr: `rps: unexpected argument "rock\x1b[2J"` + "\n\n" + usage}, got)
}
