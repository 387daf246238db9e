package stealing

import (
	"idlewild/actors"
	"idlewild/workloads/span"
)

// onSteal picks the victim among this peer and its neighbours. A random key alone would hardly
// ever find a peer that owns few keys, and that peer would keep its task to the end.
func (v *volunteer) onSteal(_ actors.Addr, request steal) {
	if !request.Chosen {
		neighbours := v.router.Neighbours()
		if i := v.env.Rand().IntN(len(neighbours) + 1); i < len(neighbours) {
			request.Chosen = true
			actors.Send(v.env, neighbours[i].Addr, request)
			return
		}
	}
	request.Thief.Reply(v.env, loot{Task: v.yieldHalf()})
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
