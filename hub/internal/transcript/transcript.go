// Package transcript tests a pure core against files in which a line is an event, and the indented lines below it are its effects.
package transcript

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var rewrite = flag.Bool("rewrite", false, "write what the core does into the transcripts, to be read and checked")

// Player performs an event, and returns its effects in words.
type Player func(event string) (effects []string)

// Check plays each file of testdata with a new player. A line that begins with "given" lists events whose effects are left out.
func Check(t *testing.T, newPlayer func(t *testing.T) Player) {
	files, err := filepath.Glob("testdata/*.txt")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			written, err := os.ReadFile(file) //nolint:gosec // the test's own
			require.NoError(t, err)
			played := play(string(written), newPlayer(t))
			if *rewrite {
				written = []byte(played)
				require.NoError(t, os.WriteFile(file, written, 0o600))
			}
			assert.Equal(t, string(written), played)
		})
	}
}

func play(transcript string, perform Player) string {
	var played strings.Builder
	for line := range strings.Lines(transcript) {
		if strings.HasPrefix(line, " ") {
			continue
		}
		played.WriteString(line)
		switch line := strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case strings.HasPrefix(line, "given "):
			for event := range strings.SplitSeq(line[len("given "):], ", ") {
				perform(event)
			}
		default:
			for _, effect := range perform(line) {
				played.WriteString("    " + effect + "\n")
			}
		}
	}
	return played.String()
}
