package engine

import (
	"context"
	"fmt"
	"time"

	"idlewild/actors/engine/internal/pace"
	"idlewild/actors/internal/event"
	"idlewild/actors/internal/node"
	"idlewild/workloads/units"
)

// loop advances a run window by window.
type loop struct {
	ctx     context.Context
	spec    *Spec
	cluster *cluster
	// clock is nil on the virtual clock.
	clock *pace.Clock
	// Windows end on multiples of bucket where they can. It is no wider than lookahead.
	lookahead, bucket time.Duration

	// now is the time before which every event has happened.
	now        time.Duration
	roster     roster
	recorder   *recorder
	histograms *histograms
	watch      watch

	finishedAt, progressAt time.Duration
	backlog                int64
	failure                error
}

func (l *loop) run() *Result {
	l.finishedAt = event.Never
	l.roster = roster{pending: l.spec.Timeline.Events, stalls: l.spec.Stalls, from: l.spec.Warmup}
	l.recorder = newRecorder(l.cluster, l.spec)
	l.histograms = newHistograms(l.cluster, l.spec)
	l.watch.start(l.clock)
	if l.clock != nil {
		l.clock.Start(l.watch.began)
	}
	ending := l.advance()
	l.watch.stop(l.now)
	if ending != Failed && ending != Interrupted {
		l.snapshot()
	}
	return l.result(ending)
}

func (l *loop) advance() Ending {
	for {
		if l.failure != nil {
			return Failed
		}
		if l.cluster.world.Halt.Load() {
			return Interrupted
		}
		l.report()
		start := min(l.cluster.earliest(), l.roster.earliest())
		stop, ending := l.stop()
		mark := min(l.recorder.next(), stop)
		switch {
		case start < mark:
			if end, ok := l.windowEnd(start, mark); ok {
				l.runWindow(end)
			}
		case !l.await(mark):
		case mark == stop:
			l.now = stop
			return ending
		default:
			l.now = mark
			l.mark()
		}
	}
}

// stop returns when and why the run stops, unless events before then change it.
func (l *loop) stop() (time.Duration, Ending) {
	stop, ending := units.Forever, TimeUp
	if l.spec.Duration > 0 {
		stop = l.spec.Duration
	}
	if l.finishedAt != event.Never {
		// Any window that holds the finish may reach this far, so all modes run this far.
		return min(stop, l.finishedAt+l.lookahead), Finished
	}
	if patience := l.spec.Program.Patience; patience > 0 && patience < stop-l.progressAt {
		stop, ending = l.progressAt+patience, Stalled
	}
	if l.spec.Duration == 0 && l.backlog == 0 && l.roster.earliest() == event.Never {
		return min(stop, l.cluster.lastEvent()+l.lookahead), Quiet
	}
	return stop, ending
}

// windowEnd returns the end of the window that begins at start, if that window may run now.
func (l *loop) windowEnd(start, limit time.Duration) (end time.Duration, ok bool) {
	end = min(l.align(start+l.lookahead), limit)
	if l.clock == nil {
		return end, true
	}
	shortest := min(l.align(start+l.bucket), limit)
	if !l.await(shortest) {
		return 0, false
	}
	return min(end, max(shortest, l.align(l.clock.Now()))), true
}

func (l *loop) align(t time.Duration) time.Duration { return t - t%l.bucket }

// await reports whether t has come, after sleeping for some or all of the time until then.
func (l *loop) await(t time.Duration) bool {
	return l.clock == nil || l.clock.Await(l.ctx, t, reportEvery)
}

func (l *loop) runWindow(end time.Duration) {
	l.roster.admit(end, l.cluster.own())
	l.cluster.runWindow(end)
	l.now = end
	l.gather()
}

// gather takes from the stations what steers the loop.
func (l *loop) gather() {
	var failure *node.PeerError
	for _, s := range l.cluster.stations {
		l.finishedAt, l.progressAt = min(l.finishedAt, s.FinishedAt), max(l.progressAt, s.ProgressAt)
		l.backlog += s.TakeBacklog()
		if s.Failure != nil && s.Failure.Before(failure) {
			failure = s.Failure
		}
	}
	if limit := l.cluster.world.MaxBacklog; failure != nil {
		l.now = failure.At
		l.failure = fmt.Errorf("seed %d: %w", l.spec.Seed, failure)
	} else if l.backlog > limit {
		l.failure = fmt.Errorf("seed %d, at %v: %w", l.spec.Seed, l.now, node.Storm(limit))
	}
}

func (l *loop) mark() {
	if l.recorder.mark(l.now, l.roster.live) {
		l.watch.endWarmup()
		l.histograms.forget()
	}
	l.histograms.mark(l.now)
	l.watch.lap(l.now)
}

func (l *loop) snapshot() {
	const perBatch = 1024
	done := 0
	for n := range l.cluster.nodes {
		n.Snapshot(l.cluster.own(), l.now)
		if done++; done%perBatch == 0 {
			l.cluster.observe()
		}
	}
	l.cluster.observe()
	l.gather()
}

func (l *loop) report() {
	if l.spec.OnProgress == nil || !l.watch.reportDue() {
		return
	}
	progress := Progress{
		Now: l.now, Elapsed: time.Since(l.watch.began), LivePeers: l.roster.live,
		Messages: l.recorder.count(&node.Messages),
	}
	progress.Latency, progress.Lateness = l.histograms.recent()
	if l.clock != nil {
		next := min(l.cluster.earliest(), l.roster.earliest(), l.recorder.next())
		progress.Now = max(l.now, min(next, l.clock.Now()))
		progress.Behind = max(0, l.clock.Lateness(next))
	}
	l.spec.OnProgress(progress)
}

func (l *loop) result(ending Ending) *Result {
	result := &Result{Ending: ending, Failure: l.failure, End: l.now, MeanLivePeers: l.roster.mean(l.now)}
	if l.failure != nil {
		result.Ending = Failed
	} else if ending == Finished {
		result.End = l.finishedAt
	}
	for n := range l.cluster.nodes {
		result.Digest += n.Digest()
	}
	l.recorder.finish(l.now, l.roster.live, result)
	l.histograms.finish(l.now, result)
	l.watch.fill(&result.Real, l.spec.Config.Speed)
	return result
}
