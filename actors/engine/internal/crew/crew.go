// Package crew runs a few jobs side by side, again and again, with little delay between rounds.
package crew

import (
	"sync"
	"sync/atomic"
)

// A goroutine looks for news for about a millisecond before it sleeps, since a virtual machine can
// take that long to wake a core. Between two spells of looking it offers its core to other threads,
// or spinning would collapse when another process takes one.
const spells, looksPerSpell = 400, 2000

// Crew runs job(i) for each i once per round. A job has its own goroutine, so that its data stays
// in one core's cache, but the caller takes over any job whose goroutine has not turned up.
type Crew struct {
	job     func(i int)
	members []member
	round   atomic.Int64
	// left counts the jobs of this round that are not done.
	left    atomic.Int32
	caller  sleeper
	closed  atomic.Bool
	running sync.WaitGroup
	spells  int
}

type member struct {
	// claimed is the last round in which someone took this member's job.
	claimed atomic.Int64
	sleeper sleeper
	_       [64]byte
}

type sleeper struct {
	asleep atomic.Bool
	bell   chan struct{}
}

func (s *sleeper) await(spells int, ready func() bool) {
	for range spells {
		for range looksPerSpell {
			if ready() {
				return
			}
		}
		offerCore()
	}
	for s.asleep.Store(true); !ready(); {
		<-s.bell
	}
	s.asleep.Store(false)
}

func (s *sleeper) wake() {
	if s.asleep.Load() {
		select {
		case s.bell <- struct{}{}:
		default:
		}
	}
}

// New starts a crew for the given number of jobs, on a machine with the given number of cores.
func New(jobs, cores int, job func(i int)) *Crew {
	c := &Crew{job: job, members: make([]member, jobs)}
	if jobs <= cores {
		c.spells = spells
	}
	c.caller.bell = make(chan struct{}, 1)
	for i := 1; i < jobs; i++ {
		c.members[i].sleeper.bell = make(chan struct{}, 1)
		c.running.Go(func() { c.serve(i) })
	}
	return c
}

func (c *Crew) serve(i int) {
	var seen int64
	for !c.closed.Load() {
		c.members[i].sleeper.await(c.spells, func() bool { return c.round.Load() != seen || c.closed.Load() })
		seen = c.round.Load()
		c.try(i, seen)
	}
}

func (c *Crew) try(i int, round int64) {
	if !c.members[i].claimed.CompareAndSwap(round-1, round) {
		return
	}
	c.job(i)
	if c.left.Add(-1) == 0 {
		c.caller.wake()
	}
}

// Round runs every job and returns when all are done.
func (c *Crew) Round() {
	c.left.Store(int32(len(c.members)))
	round := c.round.Add(1)
	for i := range c.members {
		c.members[i].sleeper.wake()
	}
	for i := range c.members {
		c.try(i, round)
	}
	c.caller.await(c.spells, func() bool { return c.left.Load() == 0 })
}

// Close ends the crew's goroutines.
func (c *Crew) Close() {
	c.closed.Store(true)
	for i := range c.members {
		c.members[i].sleeper.wake()
	}
	c.running.Wait()
}
