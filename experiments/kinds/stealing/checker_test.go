package stealing

import (
	"maps"
	"testing"
	"time"

	"idlewild/actors/stealing"
	"idlewild/experiments/kind"
	"idlewild/workloads/span"
)

func TestEachCheckCanFail(t *testing.T) {
	all, early, late := span.Span{To: 10}, span.Span{To: 6}, span.Span{From: 6, To: 10}
	for name, c := range map[string]struct {
		computed, accepted []span.Span
		end                time.Duration
		once, slowEnough   bool
	}{
		"sound":               {[]span.Span{all, late}, []span.Span{late, early}, 5, true, true},
		"accepted twice":      {[]span.Span{all}, []span.Span{all, {From: 9, To: 10}}, 5, false, true},
		"never accepted":      {[]span.Span{all}, []span.Span{early}, 5, false, true},
		"never computed":      {[]span.Span{early}, []span.Span{all}, 5, false, true},
		"not part of the job": {[]span.Span{{To: 11}}, []span.Span{{From: 1, To: 11}}, 5, false, true},
		"too soon":            {[]span.Span{all}, []span.Span{all}, 4, true, false},
	} {
		check := &checker{work: 10, bound: 5}
		for _, s := range c.computed {
			check.computed(0, 0, stealing.Computed{Span: s})
		}
		for _, s := range c.accepted {
			check.accepted(0, 0, stealing.Accepted{Span: s})
		}
		outcome := &kind.Outcome{Finished: true, End: c.end, Metrics: map[string]float64{}, Checks: map[string]bool{}}
		check.judge(outcome)
		want := map[string]bool{"work_exactly_once": c.once, "makespan_not_below_fluid_bound": c.slowEnough}
		if !maps.Equal(outcome.Checks, want) {
			t.Errorf("%s: got %v, want %v", name, outcome.Checks, want)
		}
	}
}
