package units

import (
	"math"
	"strconv"
	"strings"
)

// Format writes v so that [Parse] reads it back exactly, in the unit that takes the fewest digits.
func Format[T Quantity](v T) string {
	d := dimensionOf[T]()
	if text, ok := special(v); ok {
		return text
	}
	best, fewest := plain(v), math.MaxInt
	for _, u := range d.written {
		scaled := float64(v) / u.scale()
		number := decimal(significant(scaled, 15))
		digits := len(strings.TrimPrefix(number, "0."))
		if scaled >= d.least && digits < fewest && readsAs(number+u.name, v) {
			best, fewest = number+u.name, digits
		}
	}
	return best
}

// Approx writes v for people, with three significant digits.
func Approx[T Quantity](v T) string {
	d := dimensionOf[T]()
	if text, ok := special(v); ok {
		return text
	}
	text := ""
	for _, u := range d.written {
		number := significant(float64(v)/u.scale(), 3)
		text = decimal(number) + u.name
		if math.Abs(number) >= d.least {
			break
		}
	}
	return text
}

// special returns the text of a value that is not written as a number and a unit of its size.
func special[T Quantity](v T) (string, bool) {
	d := dimensionOf[T]()
	switch {
	case v == 0 && d == &sizes:
		return "0B", true
	case v == 0 && d == &shares:
		return "0%", true
	case v == 0:
		return "0" + d.usual, true
	case d == &bandwidths && v == Max[T]():
		return "unlimited", true
	case d == &capacities && v < 1:
		below := math.Round(1 / float64(v))
		return "1/" + decimal(below), below > 1 && below <= 64 && 1/below == float64(v)
	}
	return "", false
}

// plain writes v in its type's own unit, which is always exact.
func plain[T Quantity](v T) string {
	d := dimensionOf[T]()
	number := decimal(float64(v))
	if d.whole {
		number = strconv.FormatInt(int64(v), 10)
	}
	for _, u := range d.written {
		if u.times == u.per {
			return number + u.name
		}
	}
	return number
}

func readsAs[T Quantity](text string, want T) bool {
	got, err := Parse[T](text)
	return err == nil && got == want
}

func significant(x float64, digits int) float64 {
	rounded, err := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64)
	if err != nil {
		return x
	}
	return rounded
}

func decimal(x float64) string {
	if size := math.Abs(x); size < 1e-6 || size >= 1e21 {
		return strconv.FormatFloat(x, 'g', -1, 64)
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}
