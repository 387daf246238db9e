package units

import (
	"math"
	"slices"
	"time"
)

// Quantity is a value that a scenario can hold. A float64 is a plain number.
type Quantity interface {
	time.Duration | Size | Bandwidth | Rate | Share | Capacity | Work | float64
}

// unit is worth times/per of its type's own unit. The ratio keeps conversions exact.
type unit struct {
	name       string
	times, per int64
}

func (u unit) scale() float64 { return float64(u.times) / float64(u.per) }

// dimension says how one type of quantity is written.
type dimension struct {
	noun, examples string
	// written holds the units of output, in the order in which they are tried.
	written []unit
	// accepted holds further units of input.
	accepted []unit
	// usual is the unit that a message suggests for a bare number.
	usual string
	// least is the smallest number that is written before a unit when a smaller unit exists.
	least float64
	most  float64
	// limit is most, as a message words it.
	limit string
	// whole says that the type is an integer, and compound that terms add up, as in 1h30m.
	whole, compound bool
}

func (d *dimension) unit(name string) (unit, bool) {
	for _, list := range [][]unit{d.written, d.accepted} {
		if i := slices.IndexFunc(list, func(u unit) bool { return u.name == name }); i >= 0 {
			return list[i], true
		}
	}
	return unit{}, false
}

func named(times, per int64, names ...string) []unit {
	list := make([]unit, len(names))
	for i, name := range names {
		list[i] = unit{name, times, per}
	}
	return list
}

// timeIn describes a time that is counted in ticks.
func timeIn(tick time.Duration, noun string, most float64, limit string) dimension {
	of := func(d time.Duration, names ...string) []unit { return named(int64(d), int64(tick), names...) }
	return dimension{
		noun: noun, examples: "50ms, 20s, 3min, 2.5h or 30d", usual: "s",
		written: slices.Concat(of(Day, "d"), of(time.Hour, "h"), of(time.Minute, "min"), of(time.Second, "s"),
			of(time.Millisecond, "ms"), of(time.Microsecond, "us"), of(time.Nanosecond, "ns")),
		accepted: slices.Concat(of(Day, "day", "days"), of(time.Hour, "hr", "hrs", "hour", "hours"),
			of(time.Minute, "m", "mins", "minute", "minutes"), of(time.Second, "sec", "secs", "second", "seconds"),
			of(time.Microsecond, "\u00b5s", "\u03bcs")),
		least: 1, most: most, limit: limit, whole: true, compound: true,
	}
}

var (
	durations = timeIn(time.Nanosecond, "a time", float64(Forever), "100 years (36500d)")
	works     = timeIn(time.Microsecond, "an amount of work", 4e18, "4e12s")
	sizes     = dimension{
		noun: "a size", examples: "500B, 50MB or 4GiB", usual: "MB",
		written: []unit{
			{"TB", 1e12, 1}, {"GB", 1e9, 1}, {"MB", 1e6, 1}, {"kB", 1e3, 1}, {"B", 1, 1},
			{"TiB", 1 << 40, 1}, {"GiB", 1 << 30, 1}, {"MiB", 1 << 20, 1}, {"KiB", 1 << 10, 1},
		},
		accepted: slices.Concat(named(1e3, 1, "KB"), named(1, 1, "byte", "bytes")),
		least:    1, most: 1e18, limit: "1000000TB", whole: true,
	}
	bandwidths = dimension{
		noun: "a bandwidth", examples: "500kbps, 25Mbps, 1Gbps or unlimited", usual: "Mbps",
		written: []unit{{"Tbps", 1e12, 1}, {"Gbps", 1e9, 1}, {"Mbps", 1e6, 1}, {"kbps", 1e3, 1}, {"bps", 1, 1}},
		accepted: slices.Concat(named(1e12, 1, "Tbit/s", "Tb/s"), named(1e9, 1, "Gbit/s", "Gb/s", "Gbit"),
			named(1e6, 1, "Mbit/s", "Mb/s", "Mbit"), named(1e3, 1, "Kbps", "kbit/s", "Kbit/s", "kb/s", "kbit", "Kbit"),
			named(1, 1, "bit/s"), named(8e9, 1, "GB/s"), named(8e6, 1, "MB/s"), named(8e3, 1, "kB/s", "KB/s"),
			named(8, 1, "B/s")),
		least: 1, most: math.MaxFloat64, limit: "1e308bps",
	}
	rates = dimension{
		noun: "a rate", examples: "0.4/s, 3/min or 2/h", usual: "/s",
		written: []unit{{"/s", 1, 1}, {"/min", 1, 60}, {"/h", 1, 3600}, {"/d", 1, 86400}},
		accepted: slices.Concat(named(1000, 1, "/ms"), named(1, 1, "/sec", "/second", "Hz"),
			named(1, 60, "/m", "/minute"), named(1, 3600, "/hour"), named(1, 86400, "/day")),
		least: 0.1, most: math.MaxFloat64, limit: "1e308/s",
	}
	shares = dimension{
		noun: "a share", examples: "0.3 or 30%",
		written: named(1, 100, "%"), accepted: named(1, 1, ""), most: 1, limit: "100%",
	}
	capacities = dimension{
		noun: "a capacity", examples: "1, 2.5 or 1/3",
		written: named(1, 1, ""), most: math.MaxFloat64, limit: "1e308",
	}
	numbers = dimension{
		noun: "a number", examples: "2, 0.64 or 1e-3",
		written: named(1, 1, ""), most: math.MaxFloat64, limit: "1e308",
	}
)

func dimensionOf[T Quantity]() *dimension {
	switch any(T(0)).(type) {
	case time.Duration:
		return &durations
	case Work:
		return &works
	case Size:
		return &sizes
	case Bandwidth:
		return &bandwidths
	case Rate:
		return &rates
	case Share:
		return &shares
	case Capacity:
		return &capacities
	default:
		return &numbers
	}
}

// Max returns the greatest value of T that [Parse] accepts.
func Max[T Quantity]() T { return T(dimensionOf[T]().most) }
