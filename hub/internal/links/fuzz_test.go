package links

import (
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// A redirect that mended its own target again could loop.
func FuzzAMendedLinkIsFinalAndOnThisSite(f *testing.F) {
	for _, seed := range []string{"//other.test/", `/\other.test`, "/Watch//abcdefghijklmnop_).", "/play/_", "/watch/-x", "PROFILE=2%29&utm_x=1&&a=%", "profile=%"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		query := mendQuery(text)
		require.Equal(t, query, mendQuery(query))
		if page, found := mendPath("", text); found {
			again, _ := mendPath("", page)
			require.Equal(t, page, again)
			require.Equal(t, page, (&url.URL{Path: page}).EscapedPath())
			require.True(t, strings.HasPrefix(page, "/") && !strings.Contains(page, "//"), page)
		}
	})
}
