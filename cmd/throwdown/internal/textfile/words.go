package textfile

import (
	"fmt"
	"strings"
)

// ReadWords reads a list of words or phrases, with line ends, commas, semicolons or tabs between them.
func ReadWords(path string) (words []string, err error) {
	text, err := Read(path)
	if err != nil {
		return nil, err
	}
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), "\n") {
		line, _, _ = strings.Cut(" "+strings.TrimSpace(line), " #")
		if strings.ContainsAny(line, "\uFFFD\x00") {
			return nil, fmt.Errorf("line %d of %s is not UTF-8 text; save the file as UTF-8", i+1, path)
		}
		for field := range strings.FieldsFuncSeq(line, func(c rune) bool { return strings.ContainsRune(",;\t", c) }) {
			if word := Trim(field); word != "" {
				words = append(words, word)
			}
		}
	}
	return words, nil
}

// Trim takes spaces and one pair of quotes off a value, as spreadsheets and env files add them.
func Trim(value string) string {
	value = strings.TrimSpace(value)
	if last := len(value) - 1; last > 0 && value[0] == value[last] && (value[0] == '"' || value[0] == '\'') {
		return strings.TrimSpace(value[1:last])
	}
	return value
}
