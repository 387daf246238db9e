package kind

import (
	"math"
	"testing"
	"time"
)

func TestTallyKeepsAmountsInTheirIntervals(t *testing.T) {
	tally := (&World{Expected: time.Minute}).NewTally()
	tally.Add(time.Second-1, 1)
	tally.Add(time.Second, 10)
	tally.Spread(2*time.Second, 6*time.Second, 400)
	check := func(from, to time.Duration, want float64) {
		t.Helper()
		if got := tally.In(Interval{From: from, To: to}); math.Abs(got-want) > 1e-6 {
			t.Errorf("%v from %v to %v, want %v", got, from, to, want)
		}
	}
	check(0, time.Second, 1)
	check(time.Second, 3*time.Second, 110)
	check(time.Minute, time.Hour, 0)
	tally.Add(1000*time.Hour, 5)
	check(0, time.Hour, 411)
	check(time.Hour, 2000*time.Hour, 5)
}
