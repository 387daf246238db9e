package stealing

import (
	"time"

	"idlewild/actors"
	"idlewild/workloads/span"
	"idlewild/workloads/units"
)

// task is what a volunteer is computing, from its first unit upwards. It is empty while idle.
type task struct {
	span.Span
	// Computing goes on from the unit reached at the time since, which lies ahead during a pause.
	reached units.Work
	since   time.Duration

	end, nextStamp actors.Timer
}

// position returns the first unit of the task that is not computed yet.
func (v *volunteer) position() units.Work {
	return min(v.task.To, v.task.reached+v.env.Host().Capacity.Work(max(0, v.env.Now()-v.task.since)))
}

func (v *volunteer) scheduleEnd() {
	t := &v.task
	v.env.Cancel(t.end)
	t.end = v.env.After(t.since-v.env.Now()+v.env.Host().Capacity.Time(t.To-t.reached), v.complete)
}

// stamp sends a timestamp now, and the next after a full period.
func (v *volunteer) stamp() {
	v.env.Cancel(v.task.nextStamp)
	v.task.nextStamp = v.env.After(v.job.Timestamp, v.stamp)
	v.report(v.job.Checkpoint, false)
}

// report includes all progress since the task began, so that a later one makes up for a lost one.
func (v *volunteer) report(withProgress, leaving bool) {
	v.serial++
	report := timestamp{Serial: v.serial, Held: v.task.Span, Leaving: leaving}
	if position := v.position(); withProgress && position > v.task.From {
		report.Done, report.Held.From = span.Span{From: v.task.From, To: position}, position
		actors.Emit(v.env, Computed{report.Done})
	}
	actors.Send(v.env, v.job.Owner, report)
}

func (v *volunteer) complete() {
	done := v.task.Span
	v.env.Cancel(v.task.nextStamp)
	v.task = task{}
	v.serial++
	actors.Emit(v.env, Computed{done})
	v.deliver(result{Serial: v.serial, Done: done}, 0)
	v.seek()
}

func (v *volunteer) deliver(r result, failures int) {
	actors.Call(v.env, v.job.Owner, r, v.job.Timeout, func(_ receipt, ok bool) {
		if !ok {
			v.env.After(v.backoff().Pause(v.env, failures+1), func() { v.deliver(r, failures+1) })
		}
	})
}
