package session

import (
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/web"
)

func TestTheBrowserModuleDeclaresEveryOp(t *testing.T) {
	source, err := fs.ReadFile(web.Files(), "throwdown.d.ts")
	require.NoError(t, err)
	_, union, _ := strings.Cut(string(source), "export type Op =")
	union, _, _ = strings.Cut(union, ";")
	assert.Equal(t, slices.Sorted(maps.Keys(needs)), regexp.MustCompile(`\w+`).FindAllString(union, -1))
}
