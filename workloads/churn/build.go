package churn

import (
	"cmp"
	"slices"
	"time"

	"idlewild/workloads/hosts"
	"idlewild/workloads/random"
	"idlewild/workloads/setting"
	"idlewild/workloads/units"
)

// Spec is everything that a timeline depends on.
type Spec struct {
	Joins Joins
	Churn Config
	// Owners is how many peers, from peer 0, are there from the start and never go.
	Peers, Owners int
	// Hosts is needed only if there is Work.
	Hosts *hosts.Population
	// Work and Duration tell when the run ends. Either may be 0.
	Work     units.Work
	Duration time.Duration
	Seed     random.Seed
}

// Build computes the timeline. It may include events after the end of the run.
// The keys of its errors are those of the whole scenario.
func Build(spec Spec) (*Timeline, error) {
	if err := spec.Churn.Validate(); err != nil {
		return nil, setting.Under("churn", err)
	}
	founders := max(spec.Owners, 1)
	if spec.Peers < founders {
		return nil, setting.Errorf("peers", "raise it", "there are %d, and at least %d are needed", spec.Peers, founders)
	}
	events, err := spec.Joins.events(spec.Peers, founders)
	if err != nil {
		return nil, err
	}
	switch spec.Churn.Model {
	case Fraction:
		departures, err := fraction(spec, events)
		if err != nil {
			return nil, err
		}
		events = append(events, departures...)
		slices.SortFunc(events, compare)
	case Poisson:
		return unroll(spec, events, poisson(spec))
	case Sessions:
		return unroll(spec, events, sessions(spec))
	case Trace:
		model, err := replayOf(spec)
		if err != nil {
			return nil, setting.Under("churn", err)
		}
		return unroll(spec, events, model)
	}
	return &Timeline{Events: events}, nil
}

// compare is a total order as long as no peer has two events at one time.
func compare(a, b Event) int {
	if a.At != b.At {
		return cmp.Compare(a.At, b.At)
	}
	return cmp.Compare(a.Peer, b.Peer)
}
