package stealing

import (
	"time"

	"idlewild/actors"
	"idlewild/workloads/span"
	"idlewild/workloads/units"
)

var adaptiveProtocol = actors.Protocol{
	actors.OnMessage((*adaptive).onProbe),
	actors.OnMessage((*adaptive).onRob),
	actors.Replies[loot](),
}

// adaptive is the thief and the victim of the adaptive strategies.
type adaptive struct{ *Volunteer }

// probe looks for the peer that will finish last, among those that the thief could help.
type probe struct {
	Walk     walk
	Capacity units.Capacity
	Latest   actors.Addr
	// LatestEnd is when that peer expects to finish.
	LatestEnd time.Duration
}

// rob goes to the peer that a probe has found.
type rob struct {
	Thief    actors.Caller[loot]
	Capacity units.Capacity
}

func (a *adaptive) Seek() { a.discardedOr(a.probe) }

func (a *adaptive) probe() {
	a.startWalk(func(to actors.Addr, w walk) { actors.Send(a.env, to, probe{Walk: w, Capacity: a.capacity}) })
}

func (a *adaptive) onProbe(_ actors.Addr, p probe) {
	if a.isAsked(&p.Walk) && (a.Divisible() || a.wouldLoseTo(p.Capacity)) && a.expectedEnd() > p.LatestEnd {
		p.Latest, p.LatestEnd = a.env.Self(), a.expectedEnd()
	}
	if next, ok := a.onward(p.Walk); ok {
		actors.Send(a.env, next, p)
	} else if p.Latest != 0 {
		actors.Send(a.env, p.Latest, rob{Thief: p.Walk.Thief, Capacity: p.Capacity})
	} else {
		p.Walk.Thief.Reply(a.env, loot{})
	}
}

func (a *adaptive) onRob(_ actors.Addr, r rob) {
	var given loot
	switch {
	case a.Divisible():
		given.Task = a.Yield(units.Work(float64(a.Left().Size()) * float64(r.Capacity/(r.Capacity+a.capacity))))
	case a.wouldLoseTo(r.Capacity):
		given = loot{Task: a.contested(), Rival: a.env.Self()}
		a.task.rivals, a.task.rivalEnd = append(a.task.rivals, r.Thief.Addr), a.endOfRace(r.Capacity)
		if a.stages == nil {
			// The rival starts where this peer has got to, so the owner needs what comes before that.
			a.pause()
			a.report(true, false)
		}
	}
	r.Thief.Reply(a.env, given)
}

// expectedEnd is when the task will be computed, here or by a rival that is not overdue.
func (a *adaptive) expectedEnd() time.Duration {
	own := max(a.env.Now(), a.task.since) + a.capacity.Time(a.Left().Size())
	if a.task.rivalEnd > a.env.Now() {
		return min(own, a.task.rivalEnd)
	}
	return own
}

// contested is what a rival must compute. A task with data of its own is run again from its start.
func (a *adaptive) contested() span.Span {
	if a.stages != nil {
		return a.task.Span
	}
	return a.Left()
}

// endOfRace supposes that a rival takes as long to prepare the task as this peer did.
func (a *adaptive) endOfRace(rival units.Capacity) time.Duration {
	return a.env.Now() + a.job.Timeout + a.job.StealCost + a.task.preparation + rival.Time(a.contested().Size())
}

func (a *adaptive) wouldLoseTo(rival units.Capacity) bool {
	return a.task.computing && a.endOfRace(rival) < a.expectedEnd()
}
