package proc

import (
	"context"
	"os"
	"path/filepath"
)

// Baseline is [Throwdown] as it was at a commit of this repository, under another name.
func Baseline(name, commit string) Spec {
	binary := func() string { return filepath.Join(Cache(), name) }
	return Spec{
		Name:      name,
		Install:   func(ctx context.Context) error { return buildAt(ctx, commit, binary()) },
		Command:   func(addr, dir string) []string { return append([]string{binary()}, serveArgs(addr, dir)...) },
		adminFlag: "--admin-addr",
	}
}

func buildAt(ctx context.Context, commit, binary string) error {
	source, err := Scratch("source-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(source) }()
	archive := filepath.Join(source, "source.tar")
	if err := Run(ctx, Root(), "git", "archive", "--output", archive, "--end-of-options", commit); err != nil {
		return err
	}
	if err := Run(ctx, source, "tar", "-xf", archive); err != nil {
		return err
	}
	return Run(ctx, source, "go", "build", "-buildvcs=false", "-o", binary, "./cmd/throwdown")
}
