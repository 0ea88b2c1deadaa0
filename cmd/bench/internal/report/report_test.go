package report

import (
	"encoding/xml"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestATargetIsJudgedOnlyOnWhatWasMeasured(t *testing.T) {
	for row, want := range map[Row]string{
		{Ratio: 0.5}:                                             "",
		{Ratio: 0.5, Limit: 0.5}:                                 met,
		{Ratio: 0.6, Limit: 0.5}:                                 missed,
		{Limit: 0.5}:                                             notJudged,
		{Ratio: 0.4, Limit: 0.5, Partial: true}:                  notJudged,
		{Ratio: 0.6, Limit: 0.5, Partial: true}:                  missed,
		{Ratio: 1.9, Limit: 2, AtLeast: true}:                    missed,
		{Ratio: 1.9, Limit: 2, AtLeast: true, Understated: true}: notJudged,
		{Ratio: 2.1, Limit: 2, AtLeast: true, Understated: true}: met,
	} {
		assert.Equal(t, want, row.verdict(), "%+v", row)
	}
}

func TestTheChartHasOnlyTheRatiosThatHaveTargets(t *testing.T) {
	var chart struct {
		Texts []string `xml:"text"`
	}
	require.NoError(t, xml.Unmarshal(Report{Rows: []Row{
		{Workload: "this & that", Figure: "CPU", Peer: "echo", Ratio: 1.25, Limit: 1.2},
		{Workload: "this & that", Figure: "delay", Peer: "echo", Ratio: 0.33},
	}}.Chart(), &chart))
	assert.Subset(t, chart.Texts, []string{"this & that", "CPU ÷ echo", "1.25x"})
	assert.NotContains(t, chart.Texts, "0.33x")
}
