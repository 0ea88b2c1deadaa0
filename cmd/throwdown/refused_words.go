package main

import (
	"fmt"
	"strings"

	"github.com/throwdown-games/throwdown/cmd/throwdown/internal/textfile"
)

// readWords reads the file of --refuse-words: words or phrases, with line ends, commas, semicolons or tabs between them.
func readWords(path string) (words []string, err error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), "\n") {
		line, _, _ = strings.Cut(" "+strings.TrimSpace(line), " #")
		if strings.ContainsAny(line, "\uFFFD\x00") {
			return nil, fmt.Errorf("line %d of %s is not UTF-8 text; save the file as UTF-8", i+1, path)
		}
		for field := range strings.FieldsFuncSeq(line, func(c rune) bool { return strings.ContainsRune(",;\t", c) }) {
			if word := unquoted(strings.TrimSpace(field)); word != "" {
				words = append(words, word)
			}
		}
	}
	return words, nil
}
