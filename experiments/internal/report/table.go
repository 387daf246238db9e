// Package report shows the results of runs and sweeps to people. It knows a kind only by the
// metrics and histograms that the kind declares.
package report

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Table lays out rows in columns. The first textColumns are aligned left, and the others right.
// A nil row is a rule.
func Table(rows [][]string, textColumns int) string {
	const gap = "  "
	var widths []int
	for _, row := range rows {
		for i, text := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], utf8.RuneCountInString(text))
		}
	}
	var out strings.Builder
	for _, row := range rows {
		cells := make([]string, len(widths))
		for i, width := range widths {
			switch {
			case row == nil:
				cells[i] = strings.Repeat("-", width)
			case i < len(row):
				cells[i] = pad(OneLine(row[i]), width, i < textColumns)
			}
		}
		out.WriteString(strings.TrimRight(strings.Join(cells, gap), " ") + "\n")
	}
	return out.String()
}

func pad(text string, width int, left bool) string {
	padding := strings.Repeat(" ", width-utf8.RuneCountInString(text))
	if left {
		return text + padding
	}
	return padding + text
}

// OneLine blanks the characters by which users' text would steer a terminal.
func OneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
