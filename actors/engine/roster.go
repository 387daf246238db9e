package engine

import (
	"time"

	"idlewild/actors/internal/event"
	"idlewild/actors/internal/node"
	"idlewild/workloads/churn"
)

// roster feeds the timeline into the queues, and keeps count of who is there.
type roster struct {
	pending []churn.Event
	stalls  []Stall
	// seq keeps the timeline's order among one peer's changes at one time.
	seq  uint32
	live int
	// peerSeconds is the integral of live up to from, which begins at the end of the warm-up.
	peerSeconds float64
	from, span  time.Duration
}

func (r *roster) earliest() time.Duration {
	first := event.Never
	if len(r.pending) > 0 {
		first = r.pending[0].At
	}
	if len(r.stalls) > 0 {
		first = min(first, r.stalls[0].From)
	}
	return first
}

// admit queues the changes before end.
func (r *roster) admit(end time.Duration, station *node.Station) {
	for ; len(r.stalls) > 0 && r.stalls[0].From < end; r.stalls = r.stalls[1:] {
		stall := r.stalls[0]
		addr := event.NewAddr(stall.Peer, 0)
		station.Push(&event.Event{Due: stall.From, Sent: stall.Until, From: addr, To: addr, Class: event.Stall}, nil)
	}
	for ; len(r.pending) > 0 && r.pending[0].At < end; r.pending = r.pending[1:] {
		change := r.pending[0]
		r.integrate(change.At)
		if change.Change == churn.Join {
			r.live++
		} else {
			r.live--
		}
		r.seq++
		addr := event.NewAddr(change.Peer, change.Incarnation)
		station.Push(&event.Event{
			Due: change.At, From: addr, To: addr, Seq: r.seq, Type: uint16(change.Change), Class: event.Lifecycle,
		}, nil)
	}
}

func (r *roster) integrate(until time.Duration) {
	if step := until - r.from; step > 0 {
		r.peerSeconds += float64(r.live) * step.Seconds()
		r.from, r.span = until, r.span+step
	}
}

// mean returns the mean number of live peers from the end of the warm-up until end.
func (r *roster) mean(end time.Duration) float64 {
	if r.integrate(end); r.span == 0 || r.peerSeconds == float64(r.live)*r.span.Seconds() {
		return float64(r.live)
	}
	return r.peerSeconds / r.span.Seconds()
}
