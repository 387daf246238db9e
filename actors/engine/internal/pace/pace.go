// Package pace relates emulated time to real time.
package pace

import (
	"context"
	"math"
	"time"

	"idlewild/workloads/units"
)

// coarse is how late the runtime's timers may wake. The last part of a wait uses a finer sleep.
const coarse = 2 * time.Millisecond

// Clock is the wall clock of one run.
type Clock struct {
	origin time.Time
	// period is the real time that a nanosecond of emulated time takes.
	period float64
	waited time.Duration
}

// New returns a clock that runs at speed emulated seconds per real second.
func New(speed float64) *Clock { return &Clock{period: 1 / speed} }

// Start makes now the emulated time 0.
func (c *Clock) Start(now time.Time) { c.origin = now }

func (c *Clock) real(emulated time.Duration) time.Duration {
	return time.Duration(min(math.Ceil(float64(emulated)*c.period), float64(units.Forever)))
}

// Lateness returns how long ago due came. It is negative before that.
func (c *Clock) Lateness(due time.Duration) time.Duration { return time.Since(c.origin) - c.real(due) }

// Now returns an emulated time that has come, as late as rounding allows.
func (c *Clock) Now() time.Duration {
	const margin = 1 - 1e-12
	return time.Duration(min(float64(time.Since(c.origin)-1)/c.period*margin, float64(units.Forever)))
}

// Waited is the real time that Await has spent.
func (c *Clock) Waited() time.Duration { return c.waited }

// Await sleeps until due has come, and reports whether it has. It gives up after about patience,
// or when ctx is cancelled.
func (c *Clock) Await(ctx context.Context, due, patience time.Duration) bool {
	ahead := -c.Lateness(due)
	if ahead <= 0 {
		return true
	}
	began := time.Now()
	if ahead > coarse {
		select {
		case <-time.After(min(ahead-coarse, patience)):
		case <-ctx.Done():
		}
	} else {
		nap(ahead)
	}
	c.waited += time.Since(began)
	return c.Lateness(due) >= 0
}
