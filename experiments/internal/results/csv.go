package results

import (
	"encoding/csv"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"idlewild/actors/engine"
)

// CSV returns what writes rows so that no spreadsheet takes users' text for a formula.
func CSV(rows [][]string) func(io.Writer) error {
	return func(w io.Writer) error {
		out := csv.NewWriter(w)
		for _, row := range rows {
			guarded := make([]string, len(row))
			for i, text := range row {
				guarded[i] = inert(text)
			}
			if err := out.Write(guarded); err != nil {
				return err
			}
		}
		out.Flush()
		return out.Error()
	}
}

func inert(text string) string {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		return text
	}
	if strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t\r\n") == 0 {
		return "'" + text
	}
	return text
}

// Number writes x exactly, and without an exponent.
func Number(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

// Series returns what writes series.csv.
func Series(samples []engine.Sample) func(io.Writer) error {
	seen := map[string]int64{}
	for _, sample := range samples {
		maps.Copy(seen, sample.Counters)
	}
	names := slices.Sorted(maps.Keys(seen))
	rows := [][]string{append([]string{"time_s", "live_peers"}, names...)}
	for _, sample := range samples {
		row := []string{Number(sample.At.Seconds()), strconv.Itoa(sample.LivePeers)}
		for _, name := range names {
			row = append(row, strconv.FormatInt(sample.Counters[name], 10))
		}
		rows = append(rows, row)
	}
	return CSV(rows)
}
