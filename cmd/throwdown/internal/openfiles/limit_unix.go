//go:build unix

package openfiles

import (
	"math"
	"syscall"
)

// limit returns the soft limit, which Go has already raised as far as it may.
func limit() (int, error) {
	var files syscall.Rlimit
	err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &files)
	return int(min(files.Cur, math.MaxInt32)), err
}
