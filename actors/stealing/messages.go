package stealing

import (
	"idlewild/actors"
	"idlewild/workloads/span"
)

var protocol = actors.Protocol{
	actors.OnMessage((*owner).onTimestamp),
	actors.OnRequest((*owner).onResult),
	actors.OnMessage((*volunteer).onSteal),
	actors.Replies[loot](),
	steals, stealAttempts, claims, released, abandoned, republished,
}

var (
	steals        = actors.NewCounter("steals")
	stealAttempts = actors.NewCounter("steal_attempts")
	claims        = actors.NewCounter("tasks_claimed")
	// released counts the tasks handed back by leavers, and abandoned those of silent volunteers.
	released  = actors.NewCounter("tasks_released")
	abandoned = actors.NewCounter("tasks_abandoned")
	// republished counts the spans that neither the pool nor any volunteer turned out to have.
	republished = actors.NewCounter("tasks_republished")
)

// timestamp tells the owner how a volunteer's task stands.
type timestamp struct {
	// Serial orders one volunteer's reports.
	Serial uint32
	// Done is computed and comes with this message; Held is the rest of the task.
	Done, Held span.Span
	// Leaving hands Held back.
	Leaving bool
}

// result is a finished task. It is sent until the owner answers with a receipt.
type result struct {
	Serial uint32
	Done   span.Span
}

type receipt struct{}

// steal asks for half of the receiver's task.
type steal struct {
	Thief actors.Caller[loot]
	// Passed is false on the way to a random key's owner.
	Passed bool
	// Asked counts the victims that had nothing.
	Asked int
}

// loot is empty if the victim has nothing to divide.
type loot struct{ Task span.Span }

// Computed is the record of work that a volunteer has done and is reporting.
type Computed struct{ span.Span }

// Accepted is the record of work that the owner has entered in its ledger.
type Accepted struct{ span.Span }
