// Package web holds the browser client, which the hub serves.
package web

import (
	"embed"
	"io/fs"
)

//go:embed static console
var embedded embed.FS

// Files returns the client's source files, which the hub bundles. Their names are not stable between releases.
func Files() fs.FS {
	files, _ := fs.Sub(embedded, "static") // fails only on an invalid name
	return files
}

// Console returns the files of the operator's console, which also uses some of [Files].
func Console() fs.FS {
	files, _ := fs.Sub(embedded, "console") // likewise
	return files
}
