package stealing

import (
	"cmp"
	"math"
	"slices"

	"idlewild/actors/overlay"
	"idlewild/actors/overlay/store"
	"idlewild/workloads/span"
	"idlewild/workloads/units"
)

// pool is the buckets of available tasks, each under a key of the DHT.
type pool = store.Store[bucket, poolOp, poolResult]

// bucket is ordered.
type bucket []span.Span

// add joins task with the spans that it overlaps or touches, so adding it twice does no harm.
func (b *bucket) add(task span.Span) {
	first, _ := slices.BinarySearchFunc(*b, task.From, func(s span.Span, from units.Work) int { return cmp.Compare(s.To, from) })
	last := first
	for ; last < len(*b) && (*b)[last].From <= task.To; last++ {
		task = span.Span{From: min(task.From, (*b)[last].From), To: max(task.To, (*b)[last].To)}
	}
	*b = slices.Replace(*b, first, last, task)
}

// discarded is the bucket that idle volunteers watch, for tasks that were handed back, abandoned or
// lost. Those from 1 up hold equity's fresh tasks.
const discarded = 0

// freshBuckets is the number of buckets beside the discarded one.
func (j *Job) freshBuckets() int {
	if j.Strategy != Equity {
		return 0
	}
	return min(j.Buckets, j.Tasks)
}

// bucketKey spaces the buckets evenly around the overlay.
func (j *Job) bucketKey(index int) overlay.ID {
	return overlay.ID(math.MaxUint64 / uint64(j.freshBuckets()+1) * uint64(index))
}

// freshTasks returns what a bucket holds at first.
func (j *Job) freshTasks(index int) span.Span {
	count := j.freshBuckets()
	return span.Span{From: j.taskStart((index - 1) * j.Tasks / count), To: j.taskStart(index * j.Tasks / count)}
}

type verb uint8

const (
	// claim takes one task out.
	claim verb = iota
	// publish puts Tasks in.
	publish
	// list returns all tasks, and makes an empty bucket where one was lost.
	list
)

type poolOp struct {
	Verb  verb
	Tasks []span.Span
}

type poolResult struct {
	// Missing says that the key's owner has no such bucket, which need not mean that it is empty.
	Missing bool
	Tasks   []span.Span
}

func (j *Job) applyToBucket(b *bucket, found bool, op poolOp) (result poolResult, changed bool) {
	switch op.Verb {
	case publish:
		for _, task := range op.Tasks {
			b.add(task)
		}
		return poolResult{}, true
	case list:
		return poolResult{Missing: !found, Tasks: *b}, !found
	}
	if len(*b) == 0 {
		return poolResult{Missing: !found}, false
	}
	first := &(*b)[0]
	task := *first
	if j.Strategy == Equity {
		task.To = min(task.To, j.taskEnd(task.From))
	}
	if first.From = task.To; first.Empty() {
		*b = (*b)[1:]
	}
	return poolResult{Tasks: []span.Span{task}}, true
}
