// Package links knows the addresses of the web client's pages, and mends them
// after people and chat apps have passed them on.
package links

import (
	"net/http"
	"strings"
	"unicode"
)

// Mend redirects a page's link that was damaged on its way to the clean form, and gives all else to next.
// The target is the prefix and one of [Pages], so it cannot be another site.
func Mend(prefix string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page, found := mendPath(prefix, r.URL.Path)
		if !found || (r.Method != http.MethodGet && r.Method != http.MethodHead) {
			next.ServeHTTP(w, r)
			return
		}
		clean, query := prefix+page, mendQuery(r.URL.RawQuery)
		if clean == r.URL.EscapedPath() && query == r.URL.RawQuery {
			next.ServeHTTP(w, r)
			return
		}
		if query != "" {
			clean += "?" + query
		}
		http.Redirect(w, r, clean, http.StatusFound) //nolint:gosec // the path is one of our pages
	})
}

// trimEnd removes what a sentence leaves on a link: punctuation, brackets, spaces, emoji and invisible marks.
func trimEnd(text string) string {
	return strings.TrimRightFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
