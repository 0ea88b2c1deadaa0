//go:build peers

package peers

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/drive"
	"github.com/throwdown-games/throwdown/cmd/bench/internal/proc"
)

// replayed is a line of what replay.js prints.
type replayed struct {
	Game  drive.Game
	Patch []byte
	Over  bool
	View  struct {
		shownBoard
		Boards map[string]shownBoard
		Round  int
	}
}

type shownBoard struct {
	Rows  map[string]string
	Piece struct {
		Kind    string
		X, Y, N int
	}
	Out bool
}

func (b shownBoard) board() drive.Board {
	board := drive.Board{Piece: drive.Piece{Kind: b.Piece.Kind[0], X: b.Piece.X, Y: b.Piece.Y, N: b.Piece.N}, Out: b.Out}
	for y := range board.Rows {
		board.Rows[y] = drive.Row([]byte(b.Rows[strconv.Itoa(y)]))
	}
	return board
}

func TestColyseusAndItsDriverSeeWhatOurEngineShowsAfterTheSameInputs(t *testing.T) {
	t.Parallel()
	require.NoError(t, installColyseus(t.Context()))
	replay := exec.CommandContext(t.Context(), installed.node, filepath.Join(source("colyseus"), "replay.js"), recordGames(t))
	var differences strings.Builder
	replay.Stderr = &differences
	output, err := replay.Output()
	require.NoError(t, err, differences.String())

	var m mirror
	var games []drive.Game
	for line := range bytes.Lines(output) {
		var step replayed
		require.NoError(t, json.Unmarshal(line, &step))
		if step.Game != "" {
			m, games = newMirror(colyseusGames[step.Game], 0, false), append(games, step.Game)
			continue
		}
		require.NoError(t, m.apply(step.Patch))
		want := drive.View{Playing: !step.Over, Ack: m.view.Ack, Round: step.View.Round, Boards: make([]drive.Board, len(m.view.Boards))}
		if step.View.Rows != nil {
			want.Boards[0] = step.View.board()
		}
		for seat, board := range step.View.Boards {
			want.Boards[seat[0]-'a'] = board.board()
		}
		require.Equal(t, want, m.view)
	}
	require.Equal(t, []drive.Game{drive.Tetris, drive.Battle, drive.Snake, drive.RPSLS}, slices.Compact(games))
}

// recordGames runs testdata/record.go as the main file of docs/snake, and returns the file that it wrote.
func recordGames(t *testing.T) string {
	t.Helper()
	recorder, err := filepath.Abs("testdata/record.go")
	require.NoError(t, err)
	dir, snake := t.TempDir(), filepath.Join(proc.Root(), "docs", "snake")
	overlay, games := filepath.Join(dir, "overlay.json"), filepath.Join(dir, "games.jsonl")
	replacing, err := json.Marshal(map[string]any{"Replace": map[string]string{filepath.Join(snake, "main.go"): recorder}})
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(overlay, replacing, 0o600))
	require.NoError(t, proc.Run(t.Context(), snake, "go", "run", "-overlay", overlay, ".", games))
	return games
}
