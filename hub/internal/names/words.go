package names

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// word is an entry in a list of refused words.
type word struct {
	text string
	// A word with a symbol in it is literal, since "a$$" without its symbols is innocent.
	literal bool
	// An end that is open, by a "*", may be in the middle of a longer word.
	openStart, openEnd bool
}

func parseWord(listed string) word {
	listed = strings.TrimSpace(listed)
	r := read(strings.Trim(listed, "*"))
	if strings.ContainsFunc(r.whole, func(c rune) bool { return kindOf(c) == symbol }) {
		return word{text: r.whole, literal: true}
	}
	return word{text: r.joined, openStart: strings.HasPrefix(listed, "*"), openEnd: strings.HasSuffix(listed, "*")}
}

// reading is a text without its letter case, widths, accents and invisible characters.
type reading struct {
	whole  string
	joined string // its letters and digits alone
	// edges are the offsets in joined at which a word may begin or end, and spaces those at which a space stood.
	edges, spaces map[int]bool
}

type kind int

const (
	separator kind = iota
	symbol
	digit
	capital
	small
	unspaced // a letter of a script that puts no spaces between words
)

func kindOf(c rune) kind {
	switch {
	case unicode.In(c, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return unspaced
	case unicode.IsUpper(c):
		return capital
	case unicode.IsLetter(c) || unicode.IsMark(c):
		return small
	case unicode.IsNumber(c):
		return digit
	case unicode.In(c, unicode.White_Space, unicode.Pd, unicode.Pc) || strings.ContainsRune(".'’", c):
		return separator
	}
	return symbol
}

// stroked are the letters whose accent Unicode does not take apart.
var stroked = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ħ", "h", "ı", "i")

func read(text string) reading {
	r, before := reading{edges: map[int]bool{}, spaces: map[int]bool{}}, separator
	var whole, joined strings.Builder
	for _, c := range withoutAccents(text) {
		folded, k := stroked.Replace(cases.Fold().String(string(c))), kindOf(c)
		if k == unspaced || (k != before && (k != small || before != capital)) {
			r.edges[joined.Len()] = true
		}
		if unicode.IsSpace(c) {
			r.spaces[joined.Len()] = true
		}
		whole.WriteString(folded)
		if k != separator && k != symbol {
			joined.WriteString(folded)
		}
		before = k
	}
	r.whole, r.joined, r.edges[joined.Len()] = whole.String(), joined.String(), true
	return r
}

// withoutAccents keeps the marks of scripts such as Devanagari, in which they are vowels.
func withoutAccents(text string) string {
	return norm.NFC.String(strings.Map(func(c rune) rune {
		const voiced, semiVoiced = '\u3099', '\u309a' // which make another kana
		accent := unicode.IsMark(c) && unicode.In(c, unicode.Inherited, unicode.Cyrillic, unicode.Hebrew) && c != voiced && c != semiVoiced
		if accent || unicode.In(c, unicode.Cf, unicode.Other_Default_Ignorable_Code_Point) {
			return -1
		}
		return c
	}, norm.NFKD.String(text)))
}

func (r reading) has(w word) bool {
	if w.literal {
		return strings.Contains(r.whole, w.text)
	}
	for start := 0; ; start++ {
		skipped := strings.Index(r.joined[start:], w.text)
		if skipped < 0 {
			return false
		}
		start += skipped
		end := start + len(w.text)
		if (w.openStart || r.edges[start]) && (w.openEnd || r.edges[end]) && !r.isNameAndInitial(start, end) {
			return true
		}
	}
}

// isNameAndInitial reports whether a match is all of a text such as "Ana L.", which is how a class tells its Anas apart.
func (r reading) isNameAndInitial(start, end int) bool {
	initial, size := utf8.DecodeLastRuneInString(r.joined)
	oneWordBefore := len(r.edges) == 3
	return start == 0 && end == len(r.joined) && oneWordBefore && r.spaces[end-size] && kindOf(initial) == small
}
