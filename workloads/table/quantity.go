package table

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Seconds returns the units of a time, in seconds. A bare number is in seconds.
func Seconds() Units {
	return Units{
		"": 1, "ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1, "sec": 1, "secs": 1, "seconds": 1, "min": 60, "minutes": 60,
		"h": 3600, "hours": 3600, "d": 86400, "days": 86400, "utc": 1,
	}
}

// Bytes returns the units of a size, in bytes. A bare number is in the unit named bare.
func Bytes(bare string) Units {
	u := Units{
		"b": 1, "bytes": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12,
		"kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "tib": 1 << 40,
	}
	u[""] = u[bare]
	return u
}

// Quantity returns the row's number in a column, times the worth of the unit that the cell or else
// the heading names. bare says that neither names one.
func (r *Reader) Quantity(c *Column) (value float64, bare bool, err error) {
	text, unit := r.Cell(c.Index), c.Unit
	if end := strings.LastIndexAny(text, "0123456789.") + 1; end > 0 && end < len(text) && c.Units != nil {
		text, unit = text[:end], strings.Trim(text[end:], blanks)
	}
	if value, err = r.number(c.Index, text); err != nil || c.Units == nil {
		return value, true, err
	}
	worth, known := c.Units.find(unit)
	if !known {
		return 0, false, r.Errorf("use one of "+c.Units.list(), "%.40q in %s has no known unit", r.Cell(c.Index), r.place(c.Index))
	}
	if value *= worth; math.IsInf(value, 0) {
		return 0, false, r.Errorf("correct it", "%.40q in %s is too large", r.Cell(c.Index), r.place(c.Index))
	}
	return value, unit == "", nil
}

var (
	clockPattern = regexp.MustCompile(`^(\d{1,6}):([0-5]\d):([0-5]\d(?:\.\d+)?)$`)
	datePattern  = regexp.MustCompile(`^\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}($|[ T])`)
)

// Duration returns a column of [Seconds] in seconds. The cell may also be written as h:mm:ss.
func (r *Reader) Duration(c *Column) (float64, error) {
	parts := clockPattern.FindStringSubmatch(r.Cell(c.Index))
	if parts == nil {
		seconds, _, err := r.Quantity(c)
		return seconds, err
	}
	seconds := 0.0
	for _, part := range parts[1:] {
		n, _ := strconv.ParseFloat(part, 64)
		seconds = seconds*60 + n
	}
	return seconds, nil
}

// latestMoment, in seconds, is beyond the year 5000 as a Unix time, and 1973 as one in milliseconds.
const latestMoment = 1e11

// Moment is [Reader.Duration] for a point in time. The cell may also be a date that starts with the
// year, which gives Unix seconds and is in UTC unless it names its offset. A table cannot mix the two.
func (r *Reader) Moment(c *Column) (seconds float64, err error) {
	text := r.Cell(c.Index)
	if datePattern.MatchString(text) && !IsNumber(text) {
		r.dates = true
		seconds, err = r.date(c, text)
	} else {
		r.counts = true
		seconds, err = r.Duration(c)
	}
	switch {
	case err != nil:
		return 0, err
	case r.dates && r.counts:
		return 0, r.Errorf("write all times in one way", "%.40q in %s mixes dates with plain numbers", text, r.place(c.Index))
	case math.Abs(seconds) > latestMoment:
		return 0, r.Errorf("if it is in milliseconds, end the column's heading in _ms",
			"%.40q in %s is thousands of years", text, r.place(c.Index))
	}
	return seconds, nil
}

func (r *Reader) date(c *Column, text string) (float64, error) {
	iso := strings.Replace(strings.ReplaceAll(strings.TrimSuffix(text, " UTC"), "/", "-"), "T", " ", 1)
	for _, clock := range []string{" 15:04:05", " 15:04", " 3:04:05 PM", " 3:04 PM", ""} {
		for _, zone := range []string{"", "Z07:00", "Z0700", "Z07", " Z07:00", " Z0700"} {
			if t, err := time.Parse("2006-1-2"+clock+zone, iso); err == nil {
				return float64(t.Unix()) + float64(t.Nanosecond())/1e9, nil
			}
		}
	}
	return 0, r.Errorf("write dates with the year first, as 2024-01-31 13:45:00, so that day and month cannot be mistaken",
		"%.40q in %s is not a date in that form", text, r.place(c.Index))
}
