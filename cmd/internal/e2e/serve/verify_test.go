package serve_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

// playRecords plays a match and a game of Tetris to their ends, and returns their records' ids.
func playRecords(t *testing.T) (url, match, tetris string) {
	url = rig.Serve(t, nil, "--tick", "1ms").URL
	ada, bo := rig.NewTab(t, url), rig.NewTab(t, url)
	ada.Must(t, rig.Renaming("Ada"))
	room, _ := rig.StartMatch(t, ada, bo)
	match = rig.WinMatch(t, ada, bo, room)
	room = ada.Must(t, rig.Opening("tetris")).Topic
	ada.Must(t, rig.InRoom("start", room))
	require.NoError(t, ada.Await(func() bool { return rig.ViewOf[rig.TetrisRoom](ada, room).Status == wire.Over }))
	return url, match, rig.ViewOf[rig.TetrisRoom](ada, room).Record
}

func fileWith(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "record.json")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestVerifyConfirmsARecordFromAFileOrAnAddress(t *testing.T) {
	url, match, tetris := playRecords(t)
	for id, want := range map[string]string{match: `"Ada" (seat a) won`, tetris: "of Tetris, and it ended as recorded"} {
		_, record := rig.Get(t, url+"/api/records/"+id)
		for _, source := range []string{
			fileWith(t, record), fileWith(t, strings.ReplaceAll(record, ",\"", ",\r\n\"")),
			url + "/api/records/" + id, url + "/replay/" + id, " " + url + "/replay/" + id + "?profile=2 ",
			url + "/Replay/" + strings.ToLower(id) + "/).", url + "/replay/" + id + "/?utm_source=chat",
		} {
			stdout, stderr, status := rig.Run(t, "verify", source)
			assert.Zero(t, status, stderr)
			assert.Contains(t, stdout, want, source)
		}
	}
}

func TestVerifySaysWhatIsWrongWithARecord(t *testing.T) {
	url, matchID, tetrisID := playRecords(t)
	_, match := rig.Get(t, url+"/api/records/"+matchID)
	_, tetris := rig.Get(t, url+"/api/records/"+tetrisID)
	edited := func(record, pattern, replacement string) string {
		require.Regexp(t, pattern, record)
		return fileWith(t, regexp.MustCompile(pattern).ReplaceAllLiteralString(record, replacement))
	}
	oversize := fileWith(t, "")
	require.NoError(t, os.Truncate(oversize, 64<<20+1))
	for name, bad := range map[string]struct{ source, want string }{
		"another move":     {edited(match, `"move":"lizard"`, `"move":"paper"`), `result.winner is "a" in the record and "b" in the replay`},
		"no such move":     {edited(match, `"move":"lizard"`, `"move":"well"`), `input 2, at \d+ ms, is refused`},
		"another seed":     {edited(tetris, `"seed":"\w+"`, `"seed":"`+strings.Repeat("0", 64)+`"`), `not confirmed: .*(input|result\.state)`},
		"another winner":   {edited(match, `"winner":"a"`, `"winner":"b"`), `result.winner is "b" in the record and "a" in the replay`},
		"another board":    {edited(tetris, `"19":"[^"]+"`, `"19":".........."`), `result.state.rows.19 is`},
		"marked truncated": {edited(tetris, `"result":`, `"truncated":true,"result":`), "is truncated"},
		"a newer format":   {edited(match, `"version":1`, `"version":99`), "format 99"},
		"newer rules":      {edited(match, `"rules_version":1`, `"rules_version":99`), "version 99 of the rules"},
		"another game":     {edited(match, `"game":"rpsls"`, `"game":"\u001b[2Jchess"`), "not a record of a game that throwdown ships"},
		"terminal codes":   {edited(tetris, `"19":"[^"]+"`, `"19":"\u001b[2J\u009b"`), `result.state.rows.19 is`},
		"cut short":        {fileWith(t, match[:len(match)/2]), "not a record"},
		"junk":             {fileWith(t, "\x00\xff\x1b junk"), "not a record"},
		"empty":            {fileWith(t, ""), "not a record"},
		"other JSON":       {fileWith(t, "null"), "not a record"},
		"oversize":         {oversize, "at most 64 MiB"},
		"no such file":     {"missing.json", "missing.json"},
		"no such record":   {url + "/api/records/MISSING", "404"},
		"a page":           {url, "not a record"},
	} {
		stdout, stderr, status := rig.Run(t, "verify", bad.source)
		assert.Equal(t, 1, status, name)
		assert.Empty(t, stdout, name)
		assert.Regexp(t, bad.want, stderr, name)
		assert.NotRegexp(t, `\pC`, strings.TrimSpace(stderr), name)
	}
}
