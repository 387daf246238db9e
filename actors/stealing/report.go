package stealing

import (
	"idlewild/actors"
	"idlewild/workloads/span"
)

// stamp sends a timestamp now, and the next after a full period.
func (v *Volunteer) stamp() {
	v.env.Cancel(v.task.nextStamp)
	v.task.nextStamp = v.env.After(v.job.Timestamp, v.stamp)
	v.report(v.job.Checkpoint, false)
}

// report includes all progress since the task began, so that a later one makes up for a lost one.
func (v *Volunteer) report(withProgress, leaving bool) {
	v.serial++
	report := timestamp{Serial: v.serial, Held: v.task.Span, Leaving: leaving}
	if left := v.Left(); withProgress && left.From > v.task.From {
		report.Done, report.Held = span.Span{From: v.task.From, To: left.From}, left
		actors.Emit(v.env, Computed{report.Done})
	}
	actors.Send(v.env, v.job.Owner, report)
}

// handIn ends the task, of which done was computed, and looks for the next.
func (v *Volunteer) handIn(done span.Span) {
	v.env.Cancel(v.task.end)
	v.env.Cancel(v.task.nextStamp)
	v.task = task{}
	v.serial++
	actors.Emit(v.env, Computed{done})
	v.deliver(result{Serial: v.serial, Done: done}, 0)
	v.seek()
}

func (v *Volunteer) deliver(r result, failures int) {
	actors.Call(v.env, v.job.Owner, r, v.job.Timeout, func(_ receipt, ok bool) {
		if !ok {
			v.env.After(v.backoff().Pause(v.env, failures+1), func() { v.deliver(r, failures+1) })
		}
	})
}
