package bundle_test

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/hub/internal/site/bundle"
)

func sources() fstest.MapFS {
	files := fstest.MapFS{}
	for name, text := range map[string]string{
		"index.html":      "<body><!-- include home.html --></body>",
		"home.html":       "<template>home</template>",
		"shell/theme.js":  "console.log('theme')",
		"shell/app.js":    "import { say } from '../ui/say.js'; say('app', import.meta.url); import('../far/far.js'); import('../far/other.js')",
		"ui/say.js":       "/** A comment. */ export function say(...longName) { console.log('shared', longName) }",
		"far/far.js":      "import { say } from '../ui/say.js'; say('lazy')",
		"far/other.js":    "console.log('other')",
		"far/far.css":     "p { background: url(../icon.svg) }",
		"icon.svg":        "<svg/>",
		"connection.d.ts": "export {}",
	} {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

func TestTheAppIsOneScriptAndWhatItLoadsLaterIsNot(t *testing.T) {
	built, err := bundle.Build(sources())
	require.NoError(t, err)
	app := string(built.Files[built.App])
	assert.Contains(t, app, `"shared"`)
	assert.Contains(t, app, `new URL("../../shell/app.js",import.meta.url)`)
	assert.NotRegexp(t, `"lazy"|longName|A comment|import[{"]`, app)
	assert.Contains(t, string(built.Files["far/far.css"]), `p{background:url("../icon.svg")}`)
	assert.Equal(t, "<body><template>home</template></body>", string(built.Files[bundle.Page]))
}

func TestAFaultInASourceIsNamed(t *testing.T) {
	for name, text := range map[string]string{
		"ui/say.js": "export function (", "far/far.js": "import './gone.js'", "far/far.css": "@import 'gone.css';",
	} {
		files := sources()
		files[name].Data = []byte(text)
		_, err := bundle.Build(files)
		require.ErrorContains(t, err, name)
	}
	files := sources()
	delete(files, "home.html")
	_, err := bundle.Build(files)
	assert.ErrorContains(t, err, "home.html")
}
