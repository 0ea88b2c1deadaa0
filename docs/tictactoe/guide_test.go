package main

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheGuideQuotesTheseFiles(t *testing.T) {
	read := func(name string) string {
		content, err := os.ReadFile(name)
		require.NoError(t, err)
		return regexp.MustCompile(`(?m)^\t+|\r`).ReplaceAllString(string(content), "")
	}
	sources := map[string]string{"go": read("game.go") + read("main.go") + read("game_test.go"), "js": read("page.html")}
	blocks := regexp.MustCompile("(?s)```(go|js)\n(.*?)```").FindAllStringSubmatch(read("../add-a-game.md"), -1)
	require.NotEmpty(t, blocks)
	for _, block := range blocks {
		assert.Contains(t, sources[block[1]], block[2])
	}
}
