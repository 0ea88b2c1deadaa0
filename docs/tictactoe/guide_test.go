package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheGuideQuotesTheseFiles(t *testing.T) {
	read := func(names ...string) (all string) {
		for _, name := range names {
			content, err := os.ReadFile(name)
			require.NoError(t, err)
			all += strings.Join(strings.Fields(string(content)), " ") + " "
		}
		return all
	}
	sources := map[string]string{
		"go": read("game.go", "main.go", "game_test.go", "../snake/game.go", "../snake/view.go", "../snake/game_test.go",
			"../../engine/match_test.go", "../../engine/gametest/cards_test.go", "../../engine/gametest/suite_test.go"),
		"js": read("draw.js", "../snake/snake.js", "../../web/tests/match/site/page.html"),
	}
	blocks := regexp.MustCompile("```(go|js) (.*?) ```").FindAllStringSubmatch(read("../add-a-game.md"), -1)
	require.NotEmpty(t, blocks)
	for _, block := range blocks {
		if !strings.Contains(sources[block[1]], block[2]) {
			t.Errorf("no source has: %s", block[2])
		}
	}
}
