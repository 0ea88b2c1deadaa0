// Scenarios of a program that embeds the hub: its calls, its say in who may watch, and its results.
package embedding_test

import (
	"testing"

	"github.com/throwdown-games/throwdown/hub/internal/hubtest"
)

func TestMain(m *testing.M) { hubtest.Main(m) }
