package names_test

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/names"
)

// FuzzClean holds that a name is either a bad_name or within every limit, and that padding and cleaning it again change nothing.
func FuzzClean(f *testing.F) {
	for _, typed := range []string{
		"Ada", " e\u0301\r\n", "李雷", "👩‍👩‍👧", "a\u202eb", "\u200b", "   ", "\xff", "<img src=x>", "İß", "\u1112\u1161\u11ab",
		strings.Repeat("x", 25), "a" + strings.Repeat("\u0301", 40),
	} {
		f.Add(typed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		name, err := names.Clean(typed)
		padded, _ := names.Clean(" \t" + typed + "\r\n")
		require.Equal(t, name, padded)
		if err != nil {
			var refusal *wire.Error
			require.ErrorAs(t, err, &refusal)
			require.Equal(t, wire.ErrBadName, refusal.Code)
			return
		}
		require.True(t, utf8.ValidString(name) && norm.NFC.IsNormalString(name))
		require.Equal(t, strings.TrimSpace(name), name)
		require.LessOrEqual(t, len(name), 256)
		require.LessOrEqual(t, uniseg.GraphemeClusterCount(name), 24)
		require.False(t, strings.ContainsFunc(name, unicode.IsControl) || strings.ContainsAny(name, "\u2028\u2029\u202d\u202e\u2066\u2067"))
		require.NotEmpty(t, names.Fold(name))
		again, err := names.Clean(name)
		require.NoError(t, err)
		require.Equal(t, name, again)
	})
}

func TestALongNameIsToldWhichLimitItBreaks(t *testing.T) {
	_, err := names.Clean(strings.Repeat("x", 300))
	require.ErrorContains(t, err, "at most 24 characters.")
	_, err = names.Clean(strings.Repeat("👩‍👩‍👧", 20))
	require.ErrorContains(t, err, "at most 256 bytes.")
}
