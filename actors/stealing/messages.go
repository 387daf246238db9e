package stealing

import (
	"idlewild/actors"
	"idlewild/workloads/span"
	"idlewild/workloads/units"
)

var protocol = actors.Protocol{
	actors.OnMessage((*owner).onTimestamp),
	actors.OnRequest((*owner).onResult),
	actors.OnMessage((*Volunteer).onBeaten),
	Steals, races, stealAttempts, claims, released, abandoned, republished,
}

// Steals counts the tasks that thieves have begun. Each strategy adds its own.
var Steals = actors.NewCounter("steals")

var (
	stealAttempts = actors.NewCounter("steal_attempts")
	// races counts the steals in which the victim goes on with the same task.
	races  = actors.NewCounter("races")
	claims = actors.NewCounter("tasks_claimed")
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

// beaten tells a rival that the task that ends at To is done.
type beaten struct{ To units.Work }
