package stealing

// pollsPerRecheck is how seldom an idle volunteer looks again at a bucket that it has found empty.
// The owner may have put a task back just too late, or an older copy may have won after a partition.
const pollsPerRecheck = 4

// claimer goes round its buckets. Once all are empty, only discarded tasks and the next phase are left to wait for.
type claimer struct {
	*Volunteer
	first, count int
	// step says which of its buckets it is at, and empty how many in a row it has found empty.
	step, empty int
	// lapPhase is the phase that those two are about.
	lapPhase  int
	whenEmpty func()
}

// NewClaimer returns a seeker that claims at count buckets, from the bucket first on, each until it
// is empty. The buckets are numbered from 1, and the first one follows the last.
func NewClaimer(v *Volunteer, first, count int) Seeker {
	return &claimer{Volunteer: v, first: first, count: count}
}

// Seek implements Seeker.
func (c *claimer) Seek() {
	if c.lapPhase != c.phase {
		c.step, c.empty, c.lapPhase = 0, 0, c.phase
	}
	switch {
	case c.empty < c.count:
		c.claim()
	case (c.failures+1)%pollsPerRecheck != 0:
		c.Claim(Discarded, func(bool) { c.wait() })
	case c.job.Strategy.Mixes:
		c.recheck()
	default:
		// A new phase must begin at the first bucket, so it is asked about where no fresh tasks are.
		c.Claim(Discarded, func(bool) { c.recheck() })
	}
}

// claim moves on from a bucket that is out of reach only where all are alike.
func (c *claimer) claim() {
	c.Claim(c.bucket(), func(empty bool) {
		if empty || c.job.Strategy.Mixes {
			c.step = (c.step + 1) % c.count
		}
		if !empty {
			c.SeekLater(c.backoff())
			return
		}
		c.empty++
		c.Seek()
	})
}

// recheck stays at the bucket if it has tasks after all.
func (c *claimer) recheck() {
	if c.lapPhase != c.phase {
		c.Seek()
		return
	}
	c.empty--
	c.Claim(c.bucket(), func(bool) {
		c.step, c.empty = (c.step+1)%c.count, c.count
		c.wait()
	})
}

func (c *claimer) bucket() int { return (c.first-1+c.step)%c.job.buckets + 1 }

func (c *claimer) wait() {
	switch {
	case c.lapPhase != c.phase:
		c.Seek()
	case c.whenEmpty != nil:
		c.whenEmpty()
	default:
		// Any one of the many idle volunteers can take a discarded task, so each may look seldom.
		c.SeekLater(c.scarce(c.job.Timestamp))
	}
}
