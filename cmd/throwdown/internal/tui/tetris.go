package tui

import (
	"image/color"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine/tetris"
)

const (
	skyRows   = 4 // the open space above the grid
	boardRows = skyRows + tetris.Height
	// moveLead is the head start that keeps moves in order without waiting a round trip for each.
	moveLead = 15 * time.Millisecond
)

var pieceColors = map[tetris.Kind]color.Color{
	tetris.O: lipgloss.Color("220"), tetris.I: lipgloss.Color("45"), tetris.S: lipgloss.Color("196"), tetris.Z: lipgloss.Color("40"),
	tetris.L: lipgloss.Color("208"), tetris.J: lipgloss.Color("212"), tetris.T: lipgloss.Color("93"),
}

func (m *model) tetrisKey(r *room, key string) tea.Cmd {
	switch {
	case (key == "enter" || key == "space") && (r.Status == wire.Ready || r.Status == wire.Over):
		return m.request(func() error { return r.link.Start(m.ctx) })
	case (key == "left" || key == "right" || key == "down") && r.Status == wire.Playing:
		before, sent, args := m.lastMove, make(chan struct{}), map[string]int{"n": r.State.Piece.N}
		m.lastMove = sent
		return m.request(func() error {
			if before != nil {
				<-before
			}
			lead := time.AfterFunc(moveLead, func() { close(sent) })
			err := r.link.Act(m.ctx, key, args)
			answeredFirst := lead.Stop()
			if answeredFirst {
				close(sent)
			}
			return err
		})
	}
	return nil
}

// drawTetris gives the board the window's whole height, so that it is full size in 80 by 24.
func (m *model) drawTetris(r *room, width, height int) string {
	cells := paint(r.State.gridState)
	board := fullBoard(cells, height > boardRows)
	if height < boardRows || width < 50 {
		board = halfBoard(cells, m.colorless, height > boardRows/2)
	}
	hints := []string{hint("u", "rename"), hint("esc", "lobby")}
	if r.You != "" {
		hints = append([]string{hint("←↓→", "move")}, hints...)
	}
	panel := m.frame(width-lipgloss.Width(board)-2, min(height, boardRows+1), hints, func(width, _ int) []string {
		return wrap(tetrisStatus(r)+"\n"+faint.Render(watching(r.Watchers)), width)
	})
	return lipgloss.JoinHorizontal(lipgloss.Top, board, "  ", panel)
}

func tetrisStatus(r *room) string {
	heading, start, again := "Tetris", accent.Render("[enter]")+" Start game", "\n"+accent.Render("[enter]")+" New Game"
	if r.You == "" {
		heading, start, again = "Watching "+r.name("a"), "Not started yet.", ""
	}
	status := map[wire.Status]string{wire.Ready: start, wire.Paused: warn.Render("Paused"), wire.Over: bad.Render("Game over") + again}
	return bold.Render(heading) + "\n\n" + status[r.Status]
}

// canvas has the colour of each cell of the sky and the grid, and nil for an empty one.
type canvas [boardRows][tetris.Width]color.Color

func paint(view tetris.View) *canvas {
	var cells canvas
	put := func(x, y int, kind tetris.Kind) {
		if x >= 0 && x < tetris.Width && y >= -skyRows && y < tetris.Height {
			cells[y+skyRows][x] = pieceColors[kind]
		}
	}
	for y, row := range view.Rows {
		for x, letter := range row {
			put(x, y, tetris.Kind(letter))
		}
	}
	if view.Piece.Kind != "" {
		for _, cell := range view.Piece.Cells() {
			put(cell.X, cell.Y, view.Piece.Kind)
		}
	}
	return &cells
}

func fullBoard(cells *canvas, floor bool) string {
	return drawBoard(1, floor, func(x, y int) string {
		switch {
		case cells[y][x] != nil:
			return lipgloss.NewStyle().Foreground(cells[y][x]).Render("██")
		case y < skyRows:
			return "  "
		}
		return faint.Render(" ·")
	})
}

// halfBoard draws two rows on each line.
func halfBoard(cells *canvas, colorless, floor bool) string {
	return drawBoard(2, floor, func(x, y int) string {
		upper, lower, style := cells[y][x], cells[y+1][x], lipgloss.NewStyle()
		switch {
		case upper == nil && lower == nil:
			return " "
		case upper == nil:
			return style.Foreground(lower).Render("▄")
		case lower == nil:
			return style.Foreground(upper).Render("▀")
		case upper == lower || colorless:
			return style.Foreground(upper).Render("█")
		}
		return style.Foreground(upper).Background(lower).Render("▀")
	})
}

// drawBoard walls in the grid. Without a floor, the window's edge stands for one.
func drawBoard(rowsPerLine int, floor bool, cell func(x, y int) string) string {
	var lines []string
	for y := 0; y < boardRows; y += rowsPerLine {
		wall := "│"
		if y < skyRows {
			wall = " "
		}
		var line strings.Builder
		for x := range tetris.Width {
			line.WriteString(cell(x, y))
		}
		lines = append(lines, wall+line.String()+wall)
	}
	if floor {
		lines = append(lines, "╰"+strings.Repeat("─", lipgloss.Width(lines[0])-2)+"╯")
	}
	return strings.Join(lines, "\n")
}
