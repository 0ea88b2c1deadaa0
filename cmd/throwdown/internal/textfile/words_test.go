package textfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func wordsIn(t *testing.T, text string) ([]string, error) {
	path := filepath.Join(t.TempDir(), "words.txt")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return ReadWords(path)
}

func TestAFileOfWordsIsReadHoweverItWasSaved(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("rat\r\nbad égg\r\n")
	require.NoError(t, err)
	for _, text := range []string{
		"rat\nbad égg", "\ufeff# ours\r\n rat # and mice, too\r\n\r\nbad égg\r\n", "rat\rbad égg\r", "\"rat\", \"bad égg\";;\n", utf16,
	} {
		words, err := wordsIn(t, text)
		require.NoError(t, err)
		assert.Equal(t, []string{"rat", "bad égg"}, words, "%q", text)
	}
	_, err = wordsIn(t, "rat\nbad \xe9gg")
	require.ErrorContains(t, err, "line 2")
	_, err = wordsIn(t, strings.Repeat("rat\n", 1<<18+1))
	require.ErrorContains(t, err, "1 MiB")
}
