// Package textfile reads the small text files that flags name.
package textfile

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxSize = 1 << 20

// Read returns a file as UTF-8 with no byte order mark, whichever encoding such a mark names.
func Read(path string) ([]byte, error) {
	file, err := os.Open(filepath.Clean(path))
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())), maxSize+1))
	if len(text) > maxSize {
		return nil, fmt.Errorf("%s is larger than 1 MiB", path)
	}
	return text, err
}
