package stealing

import (
	"idlewild/actors"
	"idlewild/workloads/span"
)

// onSteal passes a steal from one random neighbour to the next, until one has a task to divide.
// The owner of the random key gets no better chance than its neighbours: a peer that owns few keys
// would otherwise hardly ever be found, and keep its task to the end.
func (v *volunteer) onSteal(_ actors.Addr, request steal) {
	neighbours := v.router.Neighbours()
	var half span.Span
	if request.Passed || v.env.Rand().IntN(len(neighbours)+1) == 0 {
		half = v.yieldHalf()
		request.Asked++
	}
	if !half.Empty() || request.Asked == v.job.Victims || len(neighbours) == 0 {
		request.Thief.Reply(v.env, loot{Task: half})
		return
	}
	request.Passed = true
	actors.Send(v.env, neighbours[v.env.Rand().IntN(len(neighbours))].Addr, request)
}

// yieldHalf gives up the later half of what is left of the task, and pauses for the steal's cost.
func (v *volunteer) yieldHalf() span.Span {
	t, position := &v.task, v.position()
	left := t.To - position
	if left < max(v.job.MinSteal, 2) {
		return span.Span{}
	}
	half := span.Span{From: t.To - left/2, To: t.To}
	t.To, t.reached, t.since = half.From, position, max(t.since, v.env.Now())+v.job.StealCost
	v.scheduleEnd()
	v.stamp()
	return half
}
