package stealing

import (
	"time"

	"idlewild/actors"
	"idlewild/actors/overlay"
)

// stealsPerPoll is how many victims a thief tries between two looks at the discarded tasks.
const stealsPerPoll = 4

// seekAsThief takes a discarded task if there is one, and steals otherwise.
func (v *volunteer) seekAsThief() {
	if v.failures%stealsPerPoll != 0 {
		v.steal()
		return
	}
	v.claimFrom(discarded, func(bool) { v.steal() })
}

func (v *volunteer) steal() {
	stealAttempts.Add(v.env, 1)
	v.router.Lookup(overlay.ID(v.env.Rand().Uint64()), func(route overlay.Route, ok bool) {
		if !ok {
			v.seekLater()
			return
		}
		patience := time.Duration(v.job.Victims/2+1) * v.job.Timeout
		actors.Send(v.env, route.Owner.Addr, steal{Thief: actors.Expect(v.env, patience, v.onLoot)})
	})
}

func (v *volunteer) onLoot(reply loot, _ bool) {
	if reply.Task.Empty() {
		v.seekLater()
		return
	}
	steals.Add(v.env, 1)
	v.begin(reply.Task, v.job.StealCost)
}
