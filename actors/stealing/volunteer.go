package stealing

import (
	"time"

	"idlewild/actors"
	"idlewild/actors/overlay"
	"idlewild/workloads/random"
	"idlewild/workloads/span"
)

// volunteer is a peer that looks for a task, computes it, reports, and looks again.
type volunteer struct {
	env    *actors.Env
	job    *Job
	router overlay.Router
	pool   *pool

	task task
	// serial counts the reports to the owner.
	serial uint32
	// failures counts the searches for a task since the last that found one.
	failures int
	// home is the bucket to claim from, and emptyBuckets how many in a row were found empty.
	home, emptyBuckets int
}

func newVolunteer(env *actors.Env, job *Job, router overlay.Router, pool *pool) *volunteer {
	return &volunteer{env: env, job: job, router: router, pool: pool}
}

// Start implements actors.Peer.
func (v *volunteer) Start() {
	if count := v.job.freshBuckets(); count > 0 {
		v.home = 1 + v.env.Rand().IntN(count)
	}
	v.router.Join(func() {
		switch {
		case v.env.Self() == v.job.Owner:
			v.startAsOwner()
		case v.env.Now() == 0:
			// Founders would otherwise all reach the pool in one instant.
			v.env.After(random.Below(v.env.Rand(), 2*v.backoff().First), v.seek)
		default:
			v.seek()
		}
	})
}

func (v *volunteer) startAsOwner() {
	startOwner(v.env, v.job, v.pool)
	if v.job.Strategy == Equity {
		v.seek()
	} else {
		v.begin(v.job.whole(), 0)
	}
}

// Leave implements actors.Leaver.
func (v *volunteer) Leave() {
	if !v.task.Empty() {
		v.report(true, true)
	}
	v.pool.Leave()
	v.router.Leave()
}

func (v *volunteer) seek() {
	if v.job.Strategy == Equity {
		v.seekInPool()
	} else {
		v.seekAsThief()
	}
}

func (v *volunteer) backoff() actors.Backoff {
	const steps = 128
	return actors.Backoff{First: max(v.job.Timeout, v.job.Timestamp/steps), Longest: max(v.job.Timeout, v.job.Timestamp)}
}

func (v *volunteer) seekLater() {
	const steps = 4
	backoff := v.backoff()
	if v.job.Strategy != Equity {
		// Any one idle volunteer can take a discarded task, but a straggler is found only by chance.
		backoff.Longest = v.job.StealRetry
	}
	if v.job.Strategy != Equity || v.emptyBuckets == v.job.freshBuckets() {
		// Work is scarce, and many are looking.
		backoff.First = max(backoff.First, backoff.Longest/steps)
	}
	v.failures++
	v.env.After(backoff.Pause(v.env, v.failures), v.seek)
}

// claimFrom begins a task from the bucket, or else calls none, saying whether the bucket is empty
// rather than out of reach.
func (v *volunteer) claimFrom(index int, none func(empty bool)) {
	v.pool.Apply(v.job.bucketKey(index), poolOp{Verb: claim}, func(reply poolResult, ok bool) {
		if len(reply.Tasks) == 0 {
			none(ok && !reply.Missing)
			return
		}
		claims.Add(v.env, 1)
		if index != discarded {
			v.emptyBuckets = 0
		}
		v.begin(reply.Tasks[0], 0)
	})
}

func (v *volunteer) begin(work span.Span, pause time.Duration) {
	v.failures = 0
	v.task = task{Span: work, reached: work.From, since: v.env.Now() + pause}
	v.scheduleEnd()
	v.stamp()
}
