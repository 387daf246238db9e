package stealing

// pollsPerRecheck is how seldom an idle volunteer looks again at a bucket that it has found empty.
// The owner may have put a task back just too late, or an older copy may have won after a partition.
const pollsPerRecheck = 4

// seekInPool claims at the home bucket, and moves on when that is empty. Once all are, only
// discarded tasks are left to wait for.
func (v *volunteer) seekInPool() {
	count := v.job.freshBuckets()
	if v.emptyBuckets >= count && (v.failures+1)%pollsPerRecheck != 0 {
		v.claimFrom(discarded, func(bool) { v.seekLater() })
		return
	}
	v.claimFrom(v.home, func(empty bool) {
		v.home = v.home%count + 1
		if empty && v.emptyBuckets < count {
			v.emptyBuckets++
			v.seekInPool()
			return
		}
		v.seekLater()
	})
}
