// Package bundle joins and minifies the browser client's sources, in memory.
package bundle

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/evanw/esbuild/pkg/api"
)

// The sources that the page is made from.
const (
	Page  = "index.html"
	App   = "shell/app.js"
	theme = "shell/theme.js"
)

// Linger outlasts a goroutine that esbuild leaves asleep after a build, and that cannot be stopped.
const Linger = 300 * time.Millisecond

// Bundle is a client that is ready to serve. It must be served two folders below its sources, such as at bundle/1a2b/.
type Bundle struct {
	// Files has each style sheet, template and image under its source's name, and the scripts under new ones.
	Files map[string][]byte
	// App names the script that holds [App] and all that it imports. What it loads with import() is in others.
	App string
}

// include stands in the page for a file of templates.
var include = regexp.MustCompile(`<!-- include (\S+) -->`)

// Build bundles a client. The same sources always give the same bytes.
func Build(sources fs.FS) (*Bundle, error) {
	b := &Bundle{Files: map[string][]byte{}}
	entries := []api.EntryPoint{entry(App), entry(theme)}
	err := fs.WalkDir(sources, ".", func(name string, file fs.DirEntry, err error) error {
		if err != nil || file.IsDir() {
			return err
		}
		switch path.Ext(name) {
		case ".js", ".ts":
		case ".css":
			entries = append(entries, entry(name))
		default:
			b.Files[name], err = fs.ReadFile(sources, name)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	b.Files[Page] = include.ReplaceAllFunc(b.Files[Page], func(comment []byte) []byte {
		templates, missing := fs.ReadFile(sources, string(include.FindSubmatch(comment)[1]))
		err = errors.Join(err, missing)
		return templates
	})
	return b, errors.Join(err, b.compile(sources, entries))
}

func entry(name string) api.EntryPoint {
	return api.EntryPoint{InputPath: name, OutputPath: strings.TrimSuffix(name, path.Ext(name))}
}

func (b *Bundle) compile(sources fs.FS, entries []api.EntryPoint) error {
	root, err := filepath.Abs(string(os.PathSeparator)) // esbuild wants a folder, though no file is read or written there
	if err != nil {
		return err
	}
	result := api.Build(api.BuildOptions{
		EntryPointsAdvanced: entries, Plugins: []api.Plugin{readFrom(sources)}, AbsWorkingDir: root, Outdir: root,
		Bundle: true, Splitting: true, Format: api.FormatESModule, Target: api.ES2022, Charset: api.CharsetUTF8,
		MinifyWhitespace: true, MinifyIdentifiers: true, MinifySyntax: true,
		ChunkNames: "[name]-[hash]", AssetNames: "[name]", Sourcemap: api.SourceMapLinked, Metafile: true,
	})
	if len(result.Errors) > 0 {
		return errors.New(strings.Join(api.FormatMessages(result.Errors, api.FormatMessagesOptions{}), ""))
	}
	for _, file := range result.OutputFiles {
		b.Files[filepath.ToSlash(strings.TrimPrefix(file.Path, root))] = file.Contents
	}
	var meta struct {
		Outputs map[string]struct{ Inputs map[string]struct{} }
	}
	err = json.Unmarshal([]byte(result.Metafile), &meta)
	for name, output := range meta.Outputs {
		if _, holdsApp := output.Inputs[sourceSpace+":"+App]; holdsApp {
			b.App = name
		}
	}
	return err
}

// esbuild's namespaces: for a source file, and for the module that stands in for one behind an import().
const sourceSpace, lazySpace = "static", "lazy"

var loaders = map[string]api.Loader{".js": api.LoaderJS, ".css": api.LoaderCSS, ".svg": api.LoaderFile}

// readFrom has esbuild take every file from sources.
func readFrom(sources fs.FS) api.Plugin {
	return api.Plugin{Name: "sources", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: ".*"}, resolve)
		build.OnLoad(api.OnLoadOptions{Filter: ".*", Namespace: sourceSpace}, func(file api.OnLoadArgs) (api.OnLoadResult, error) {
			content, err := fs.ReadFile(sources, file.Path)
			// A module goes on finding files from its source's address.
			text := strings.ReplaceAll(string(content), "import.meta.url", fmt.Sprintf("new URL(%q, import.meta.url).href", "../../"+file.Path))
			return api.OnLoadResult{Contents: &text, Loader: loaders[path.Ext(file.Path)]}, err
		})
		// esbuild makes a script for each set of modules that have the same users, which would cut the app into dozens.
		// If every lazy module uses the whole app, it stays in one piece.
		build.OnLoad(api.OnLoadOptions{Filter: ".*", Namespace: lazySpace}, func(file api.OnLoadArgs) (api.OnLoadResult, error) {
			text := fmt.Sprintf("import %q; export * from %q;", App, file.Path)
			return api.OnLoadResult{Contents: &text}, nil
		})
	}}
}

func resolve(ref api.OnResolveArgs) (api.OnResolveResult, error) {
	found := api.OnResolveResult{Path: ref.Path, Namespace: sourceSpace}
	if ref.Namespace == sourceSpace {
		found.Path = path.Join(path.Dir(ref.Importer), ref.Path)
	}
	if ref.Kind == api.ResolveJSDynamicImport {
		found.Namespace = lazySpace
	}
	return found, nil
}
