package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"idlewild/experiments/kind"
	"idlewild/workloads/units"
)

// absent stands where there is no figure.
const absent = "-"

// Number shows x to at least three significant digits, with its thousands apart.
func Number(x float64) string {
	size := math.Abs(x)
	switch {
	case size >= 1e15 || size > 0 && size < 1e-4:
		return strconv.FormatFloat(x, 'g', 3, 64)
	case size < 1000 && x != math.Trunc(x):
		return strconv.FormatFloat(x, 'f', max(1, 2-int(math.Floor(math.Log10(size)))), 64)
	}
	digits := strconv.FormatFloat(size, 'f', 0, 64)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	if x < 0 {
		return "-" + digits
	}
	return digits
}

// Quantity shows x with its unit.
func Quantity(x float64, unit kind.Unit) string {
	if x < 0 {
		return "-" + Quantity(-x, unit)
	}
	switch unit {
	case kind.Seconds:
		return units.Approx(units.Seconds(x))
	case kind.Share:
		return Number(100*x) + "%"
	case kind.Bytes:
		return units.Approx(units.Size(math.Round(x)))
	default:
		return Number(x)
	}
}

// SignedPercent shows a change, and none but zero as zero.
func SignedPercent(share float64) string {
	if percent := 100 * share; percent != 0 && math.Abs(percent) < 0.05 {
		return fmt.Sprintf("%+.2g%%", percent)
	}
	return fmt.Sprintf("%+.1f%%", 100*share)
}

// Label is what people call a metric.
func Label(metric kind.Metric) string {
	if metric.Label != "" {
		return metric.Label
	}
	return strings.ReplaceAll(metric.Name, "_", " ")
}

// Plural counts things whose plural ends in s.
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(float64(n)) + " " + noun
}
