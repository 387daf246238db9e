// Package churn computes when peers come and go. The result is a timeline that depends on the
// scenario and the seed alone, so that every strategy meets the same one.
package churn

import "time"

// Change is what happens to a peer.
type Change uint8

// A peer that leaves can say goodbye; one that crashes falls silent.
const (
	Join Change = iota
	Leave
	Crash
)

// Event is one change of one peer.
type Event struct {
	At   time.Duration
	Peer uint32
	// Incarnation counts the peer's joins, from 1, up to and including this event.
	Incarnation uint32
	Change      Change
}

// Timeline is every arrival and departure of a run.
type Timeline struct {
	// Events are ordered by time, then peer. Each peer's events alternate between a join and a
	// departure, beginning with a join. Those who join at time 0 are the founders: an overlay
	// starts converged among them.
	Events []Event
}
