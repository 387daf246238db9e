// Package units holds the quantities of a scenario, and reads and writes them with their units.
// Emulated time is a time.Duration.
package units

import (
	"math"
	"time"
)

// Day is the longest unit of emulated time.
const Day = 24 * time.Hour

// Forever is later than the end of any run. Two such times can still be added.
const Forever = 100 * 365 * Day

// Size is an amount of data in bytes.
type Size int64

// Bandwidth is a data rate in bits a second.
type Bandwidth float64

// Unlimited is the bandwidth of a link on which sending takes no time.
const Unlimited Bandwidth = math.MaxFloat64

// Rate is a number of events a second.
type Rate float64

// Share is a part of a whole, from 0 to 1.
type Share float64

// Capacity is a host's computing speed, relative to a host of capacity 1.
type Capacity float64

// Work is an amount of computing, in microseconds on a host of capacity 1.
// It is no time.Duration because a large job overflows one.
type Work int64

// WorkSecond is what a host of capacity 1 computes in a second.
const WorkSecond Work = 1_000_000

// Seconds converts seconds to a duration, which is at most Forever.
func Seconds(s float64) time.Duration {
	return nanoseconds(math.Round(s * float64(time.Second)))
}

func nanoseconds(n float64) time.Duration {
	if n >= float64(Forever) {
		return Forever
	}
	return time.Duration(n)
}

// Time returns how long it takes to send size.
func (b Bandwidth) Time(size Size) time.Duration {
	return nanoseconds(float64(size)*(8*float64(time.Second))/float64(b) + 0.5)
}

// Seconds returns how long a host of capacity 1 takes for w.
func (w Work) Seconds() float64 { return float64(w) / float64(WorkSecond) }

// Time returns how long w takes at this capacity, rounded up.
func (c Capacity) Time(w Work) time.Duration {
	return nanoseconds(math.Ceil(float64(w) * float64(time.Microsecond) / float64(c)))
}

// Work returns what is computed in d at this capacity, rounded down.
func (c Capacity) Work(d time.Duration) Work {
	return Work(float64(d) / float64(time.Microsecond) * float64(c))
}
