// Package web holds the browser client, which the hub serves.
package web

import (
	"embed"
	"io/fs"
)

//go:embed static
var embedded embed.FS

// Files returns the client's files. Their names are not stable between releases.
func Files() fs.FS {
	files, _ := fs.Sub(embedded, "static") // fails only on an invalid name
	return files
}
