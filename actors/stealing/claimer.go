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
	if c.empty == c.count && (c.failures+1)%pollsPerRecheck != 0 {
		c.Claim(Discarded, func(bool) { c.wait() })
		return
	}
	lapped := c.empty == c.count
	c.empty = min(c.empty, c.count-1)
	c.Claim((c.first-1+c.step)%c.job.buckets+1, func(empty bool) {
		c.step = (c.step + 1) % c.count
		switch {
		case lapped:
			c.empty = c.count
			c.wait()
		case empty:
			c.empty++
			c.Seek()
		default:
			c.SeekLater(c.backoff())
		}
	})
}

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
