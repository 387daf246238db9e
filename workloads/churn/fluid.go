package churn

import (
	"math"
	"math/big"
	"time"

	"idlewild/workloads/hosts"
	"idlewild/workloads/units"
)

// speedBits is the binary point of a speed, which is a capacity as an integer.
// hosts.MaxCapacity fits an int64 with it.
const speedBits = 48

func speedOf(capacity units.Capacity) int64 {
	return int64(math.Ceil(float64(capacity) * (1 << speedBits)))
}

// FluidBound returns the time at which the integral of live capacity reaches work. No scheduler
// can finish sooner. It is rounded down, and false if the work is not done by units.Forever.
func (t *Timeline) FluidBound(population *hosts.Population, work units.Work) (time.Duration, bool) {
	return finish(t.Events, work, func(e Event) int64 {
		speed := speedOf(population.Of(int(e.Peer)).Capacity)
		if e.Change != Join {
			return -speed
		}
		return speed
	})
}

// finish returns when work is done if each event changes the total speed by step(event).
// It computes in integers, so no error builds up over millions of events.
func finish(events []Event, work units.Work, step func(Event) int64) (time.Duration, bool) {
	if work <= 0 {
		return 0, true
	}
	var left, speed, operand, done big.Int
	left.Mul(big.NewInt(int64(work)), big.NewInt(int64(time.Microsecond)<<speedBits))
	now := time.Duration(0)
	for i := 0; now < units.Forever; i++ {
		next := units.Forever
		if i < len(events) {
			next = min(next, events[i].At)
		}
		done.Mul(&speed, operand.SetInt64(int64(next-now)))
		if done.Cmp(&left) >= 0 {
			return now + time.Duration(left.Quo(&left, &speed).Int64()), true
		}
		left.Sub(&left, &done)
		now = next
		if i < len(events) {
			speed.Add(&speed, operand.SetInt64(step(events[i])))
		}
	}
	return 0, false
}
