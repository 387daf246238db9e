package report

import (
	"fmt"
	"slices"
	"strings"

	"idlewild/experiments/internal/results"
	"idlewild/experiments/internal/sweep"
	"idlewild/experiments/kind"
)

// lines is one entry of the table. Intervals go on a second line, which keeps the table narrow.
type lines [2]string

type column struct {
	head lines
	// of is given the index of a cell.
	of func(cell int) lines
}

// Sweep shows a sweep as one table with a row for each cell, and says how to read it.
// Kinds are those of the cells.
func Sweep(result *sweep.Result, kinds []kind.Kind) string {
	columns := sweepColumns(result, kinds)
	heads := make([]lines, len(columns))
	for i, c := range columns {
		heads[i] = c.head
	}
	rows := append(unfold(heads), nil)
	for cell := range result.Cells {
		entries := make([]lines, len(columns))
		for i, c := range columns {
			entries[i] = c.of(cell)
		}
		rows = append(rows, unfold(entries)...)
	}
	return Table(rows, len(result.Keys)) + legend(result)
}

func unfold(entries []lines) [][]string {
	var rows [][]string
	for line := range len(lines{}) {
		row := make([]string, len(entries))
		for i, entry := range entries {
			row[i] = entry[line]
		}
		if strings.Join(row, "") != "" {
			rows = append(rows, row)
		}
	}
	return rows
}

func sweepColumns(result *sweep.Result, kinds []kind.Kind) []column {
	var (
		columns    []column
		headline   []kind.Metric
		histograms []string
	)
	for _, key := range result.Keys {
		head := lines{"", shortKey(key, result.Keys)}
		columns = append(columns, column{head, func(i int) lines { return lines{result.Cells[i].Values[key].String()} }})
	}
	for _, k := range kinds {
		headline, histograms = appendNew(headline, k.Headline), appendNew(histograms, latencies(k))
	}
	for i, metric := range headline {
		columns = append(columns, metricColumn(result, metric))
		if i == 0 && compares(result) {
			columns = append(columns, changeColumn(result, metric))
		}
	}
	for _, name := range histograms {
		columns = append(columns, latencyColumn(result, name))
	}
	columns = append(columns, column{lines{"runs", "done"}, func(i int) lines { return completion(result, i) }})
	if slices.ContainsFunc(result.Cells, func(cell sweep.Cell) bool { return keptUp(cell) != absent }) {
		columns = append(columns, column{lines{"kept", "up"}, func(i int) lines { return lines{keptUp(result.Cells[i])} }})
	}
	return columns
}

func appendNew[T comparable](list, more []T) []T {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// shortKey is a key's last word, unless another key ends in it too.
func shortKey(key string, keys []string) string {
	last := func(key string) string { return key[strings.LastIndex(key, ".")+1:] }
	if slices.ContainsFunc(keys, func(other string) bool { return other != key && last(other) == last(key) }) {
		return key
	}
	return last(key)
}

func compares(result *sweep.Result) bool {
	for i, cell := range result.Cells {
		if cell.Baseline != i {
			return true
		}
	}
	return false
}

func metricColumn(result *sweep.Result, metric kind.Metric) column {
	head := lines{"", label(metric)}
	if space := strings.LastIndex(head[1], " "); space > 0 {
		head = lines{head[1][:space], head[1][space+1:]}
	}
	return column{head, func(i int) lines {
		estimate, ok := result.Cells[i].Metrics[metric.Name]
		if !ok {
			return lines{absent}
		}
		entry := lines{quantity(estimate.Mean, metric.Unit)}
		if ci := estimate.CI95; ci != nil {
			entry[1] = "±" + quantity((ci[1]-ci[0])/2, metric.Unit)
		}
		return entry
	}}
}

func changeColumn(result *sweep.Result, metric kind.Metric) column {
	return column{lines{"change from", "baseline"}, func(i int) lines {
		cell := result.Cells[i]
		if cell.Baseline == i {
			return lines{"baseline"}
		}
		entry := lines{absent}
		if change, ok := cell.VersusBaseline[metric.Name]; ok {
			entry[0] = signedPercent(change.Change)
			if ci := change.CI95; ci != nil {
				entry[1] = signedPercent(ci[0]) + " to " + signedPercent(ci[1])
			}
		}
		if verdict := cell.Verdict; verdict != nil && verdict.Metric == metric.Name && verdict.Outcome != sweep.OneSeed {
			entry[0] += " " + either(verdict.Outcome == sweep.Incomplete, "no verdict", string(verdict.Outcome))
		}
		return entry
	}}
}

func latencyColumn(result *sweep.Result, histogram string) column {
	name := strings.ReplaceAll(strings.TrimSuffix(histogram, "_latency"), "_", " ")
	return column{lines{name + " ms", "p50 / p99"}, func(i int) lines {
		metrics := result.Cells[i].Metrics
		median, ok := metrics[results.MedianOf(histogram)]
		if !ok {
			return lines{absent}
		}
		return lines{Number(median.Mean) + " / " + Number(metrics[results.TailOf(histogram)].Mean)}
	}}
}

func completion(result *sweep.Result, i int) lines {
	cell := result.Cells[i]
	var others []string
	for _, status := range []results.Status{results.Failed, results.Unfinished, results.Interrupted} {
		runs := slices.DeleteFunc(slices.Clone(cell.Runs), func(run *results.Summary) bool { return run.Status != status })
		if len(runs) > 0 {
			others = append(others, fmt.Sprintf("%d %s", len(runs), status))
		}
	}
	return lines{fmt.Sprintf("%d/%d", cell.Completed, len(result.Seeds)), strings.Join(others, ", ")}
}

func keptUp(cell sweep.Cell) string {
	answer := absent
	for _, run := range cell.Runs {
		if run.Host.KeptUp == nil {
			continue
		}
		if !*run.Host.KeptUp {
			return "NO"
		}
		answer = "yes"
	}
	return answer
}

func legend(result *sweep.Result) string {
	var text string
	if seeds := len(result.Seeds); seeds > 1 {
		text = fmt.Sprintf("Means over %d seeds, with 95%% intervals under them. Changes are paired by seed.\n", seeds)
	} else if compares(result) {
		text = "One seed names no winner.\n"
	}
	if result.Status != results.Completed {
		text += "Runs that did not complete are left out of the figures, and block a verdict.\n"
	}
	if text == "" {
		return ""
	}
	return "\n" + text
}
