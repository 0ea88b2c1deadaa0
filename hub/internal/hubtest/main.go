package hubtest

import (
	"runtime"
	"runtime/debug"
	"slices"
	"testing"

	"go.uber.org/goleak"
)

// Main is the TestMain of a package that runs hubs on the fake clock. It fails if a goroutine is left at the end.
//
// Under the race detector it keeps to one core. Go 1.26 gives all the timers of a bubble one context
// in the detector, which crashes if two cores fire one each at the same moment.
func Main(m *testing.M) {
	if build, known := debug.ReadBuildInfo(); known && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		runtime.GOMAXPROCS(1)
	}
	goleak.VerifyTestMain(m)
}
