package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
	"time"
)

// A file is an entry in an archive. A folder's name ends in a slash.
type file struct {
	name    string
	mode    int64
	content []byte
	owner   int
}

func (f file) header(modified time.Time) *tar.Header {
	header := &tar.Header{Name: f.name, Mode: f.mode, Size: int64(len(f.content)), Uid: f.owner, Gid: f.owner, ModTime: modified}
	if strings.HasSuffix(f.name, "/") {
		header.Typeflag = tar.TypeDir
	}
	return header
}

// archiveFiles returns the binary and its manual, in one folder.
func archiveFiles(b *build) ([]file, error) {
	files := []file{{name: path.Join(b.name(), "throwdown"), mode: 0o755, content: b.binary}}
	if b.os == "windows" {
		files[0].name += ".exe"
	}
	for _, pattern := range []string{"README.md", "docs/*.md", "docs/*.svg", "docs/images/[^.]*", "docs/deploy/[^.]*"} { // a .env there holds a password
		names, err := fs.Glob(b.source, pattern)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			content, err := fs.ReadFile(b.source, name)
			if err != nil {
				return nil, err
			}
			files = append(files, file{name: path.Join(b.name(), name), mode: 0o644, content: content})
		}
	}
	return files, nil
}

func writeTarGz(w io.Writer, b *build) error {
	files, err := archiveFiles(b)
	if err != nil {
		return err
	}
	compressed := gzip.NewWriter(w)
	return errors.Join(writeTar(compressed, files, b.time), compressed.Close())
}

func writeTar(w io.Writer, files []file, modified time.Time) error {
	archive := tar.NewWriter(w)
	for _, f := range files {
		if err := archive.WriteHeader(f.header(modified)); err != nil {
			return err
		}
		if _, err := archive.Write(f.content); err != nil {
			return err
		}
	}
	return archive.Close()
}

func writeZip(w io.Writer, b *build) error {
	files, err := archiveFiles(b)
	if err != nil {
		return err
	}
	archive := zip.NewWriter(w)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: b.time}
		header.SetMode(f.header(b.time).FileInfo().Mode())
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := entry.Write(f.content); err != nil {
			return err
		}
	}
	return archive.Close()
}
