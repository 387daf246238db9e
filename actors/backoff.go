package actors

import (
	"cmp"
	"time"

	"idlewild/workloads/random"
)

// Backoff spaces out attempts that keep failing.
type Backoff struct {
	// First and Longest bound the mean pause. Without Longest it does not grow.
	First, Longest time.Duration
}

// Pause returns how long to wait after the given number of failures, from 1. The mean doubles with
// each; the pause is spread around it, so that peers that failed together do not return together.
func (b Backoff) Pause(env *Env, failures int) time.Duration {
	mean := b.First
	for ; failures > 1 && mean < b.Longest; failures-- {
		mean *= 2
	}
	return Around(env, min(mean, cmp.Or(b.Longest, b.First)))
}

// Around returns a random time from a half to one and a half of mean.
func Around(env *Env, mean time.Duration) time.Duration {
	return mean/2 + random.Below(env.Rand(), mean+1)
}
