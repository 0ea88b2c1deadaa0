//go:build !linux

package loop

import "runtime"

// Yielder lets long work give way to other goroutines.
type Yielder struct{}

// Yield lets the others run.
func (*Yielder) Yield() { runtime.Gosched() }

// Close does nothing here.
func (*Yielder) Close() {}
