//go:build unix

package main

import (
	"errors"
	"os"
	"syscall"
)

const programSuffix = ""

// lock holds the named file against other processes, until it is closed or this one ends.
func lock(name string) (*os.File, error) {
	file, err := os.Create(name) //nolint:gosec // in the user's own folder
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
