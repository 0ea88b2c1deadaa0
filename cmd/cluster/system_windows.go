package main

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

const programSuffix = ".exe"

// lock holds the named file against other processes, until it is closed or this one ends.
func lock(name string) (*os.File, error) {
	file, err := os.OpenFile(name, os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return nil, err
	}
	const how = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	if err := windows.LockFileEx(windows.Handle(file.Fd()), how, 0, 1, 0, new(windows.Overlapped)); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
