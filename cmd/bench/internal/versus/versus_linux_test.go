package versus

import (
	"io"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/drive"
	"github.com/throwdown-games/throwdown/cmd/bench/internal/proc"
)

func TestEachWorkloadGivesEveryFigureForThrowdown(t *testing.T) {
	for _, w := range Workloads {
		t.Run(w.Name, func(t *testing.T) {
			t.Parallel()
			got, err := w.Run(t.Context(), Options{
				Contenders: []drive.Contender{{Spec: proc.Throwdown(), Client: drive.Throwdown{}, Workloads: []string{w.Name}}},
				Scale:      0.002, Duration: time.Second, Repeats: 1, Cores: 1, Progress: io.Discard,
			})
			require.NoError(t, err)
			require.NotEmpty(t, got.Rows)
			for _, row := range got.Rows {
				assert.Regexp(t, `^(at least |-)?\d`, row.Ours, row.Figure)
			}
		})
	}
}
