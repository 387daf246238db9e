package setting

import "strconv"

// Within returns an Error about key unless its value is from least to most.
func Within[T ~int | ~float64](key string, value, least, most T) error {
	if value >= least && value <= most {
		return nil
	}
	plain := func(x T) string { return strconv.FormatFloat(float64(x), 'g', 15, 64) }
	return Errorf(key, "give a number from "+plain(least)+" to "+plain(most), "%s is out of range", plain(value))
}

// Positive returns an Error about key unless its value is above 0. The remedy names example.
func Positive[T ~int | ~int64 | ~float64](key string, value T, example string) error {
	if value > 0 {
		return nil
	}
	return Errorf(key, "give a value such as "+example, "must be positive")
}
