// Scenarios of a program that embeds the hub: its calls, its say in who may watch, and its results.
package embedding_test

import (
	"testing"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }
