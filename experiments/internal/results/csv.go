package results

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"time"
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

// Seconds writes d in seconds. One division gives the float that prints as the exact decimal, which
// the sum in Duration.Seconds does not.
func Seconds(d time.Duration) string { return Number(float64(d) / float64(time.Second)) }
