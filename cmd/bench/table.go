package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/alone"
	"github.com/throwdown-games/throwdown/cmd/bench/internal/versus"
)

func inOurColumn(rows []alone.Row) []versus.Row {
	var table []versus.Row
	for _, r := range rows {
		row := versus.Row{Workload: r.Workload, Figure: r.Figure, Values: map[string]string{versus.Ours: r.Value}, Target: r.Target}
		if r.Target != "" {
			row.Verdict = versus.Missed
			if r.Met {
				row.Verdict = versus.Met
			}
		}
		table = append(table, row)
	}
	return table
}

// columns names the servers in order. Throwdown always has one, for the workloads with no peer.
func columns(servers []versus.Contender) []string {
	list := []string{versus.Ours}
	for _, server := range servers {
		if server.Name != versus.Ours {
			list = append(list, server.Name)
		}
	}
	return list
}

func printLines(out io.Writer, rows []versus.Row, servers []versus.Contender) {
	for _, row := range rows {
		var parts []string
		for _, name := range columns(servers) {
			if value, measured := row.Values[name]; measured {
				parts = append(parts, name+" "+value)
			}
		}
		if row.Target != "" {
			parts = append(parts, row.Target+": "+row.Verdict)
		}
		fmt.Fprintf(out, "%s: %s\n", row.Figure, strings.Join(parts, "; "))
	}
}

// printTable writes Markdown.
func printTable(out io.Writer, rows []versus.Row, servers []versus.Contender) {
	names := columns(servers)
	fmt.Fprintf(out, "\n| workload | figure | %s | target | verdict |\n%s|\n", strings.Join(names, " | "), strings.Repeat("|---", len(names)+4))
	for i, row := range rows {
		cells := []string{row.Workload, row.Figure}
		if i > 0 && rows[i-1].Workload == row.Workload {
			cells[0] = ""
		}
		for _, name := range names {
			cells = append(cells, row.Values[name])
		}
		fmt.Fprintf(out, "| %s | %s | %s |\n", strings.Join(cells, " | "), row.Target, row.Verdict)
	}
}
