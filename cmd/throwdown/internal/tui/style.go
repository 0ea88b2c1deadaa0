package tui

import (
	"strings"
	"unicode"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// These use the terminal's own palette, which suits its background. No meaning rests on colour alone.
var (
	bold   = lipgloss.NewStyle().Bold(true)
	faint  = lipgloss.NewStyle().Faint(true)
	accent = bold.Foreground(lipgloss.Cyan)
	good   = bold.Foreground(lipgloss.Green)
	bad    = bold.Foreground(lipgloss.Red)
	warn   = bold.Foreground(lipgloss.Yellow)
)

const hintGap = "   "

// Plain makes text safe to print: whatever could steer a terminal becomes U+FFFD.
// All text from the server passes through it.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func hint(key, does string) string { return accent.Render(key) + " " + faint.Render(does) }

// flow sets items side by side, on as many lines as the width calls for.
func flow(items []string, width int) []string {
	var lines []string
	for _, item := range items {
		if last := len(lines) - 1; last >= 0 && lipgloss.Width(lines[last]+hintGap+item) <= width {
			lines[last] += hintGap + item
		} else {
			lines = append(lines, item)
		}
	}
	return lines
}

func wrap(text string, width int) []string {
	return strings.Split(lipgloss.Wrap(text, max(1, width), ""), "\n")
}

func cut(text string, width int) string { return ansi.Truncate(text, max(0, width), "…") }

// spread puts left and right at the two ends of a line. The right gives way first.
func spread(left, right string, width int) string {
	left = cut(left, width)
	right = cut(right, width-lipgloss.Width(left)-2)
	return left + strings.Repeat(" ", max(0, width-lipgloss.Width(left+right))) + right
}

func center(lines []string, width int) []string {
	for i, line := range lines {
		lines[i] = lipgloss.PlaceHorizontal(width, lipgloss.Center, cut(line, width))
	}
	return lines
}
