package churn_test

import (
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	"idlewild/workloads/churn"
	"idlewild/workloads/hosts"
	"idlewild/workloads/random"
	"idlewild/workloads/units"
)

func TestFluidBoundOfAKnownTimeline(t *testing.T) {
	population, err := hosts.Config{Tiers: []units.Capacity{0.5}}.Build(2, 1, 1)
	if err != nil {
		t.Fatal(err)
	}
	timeline := churn.Timeline{Events: []churn.Event{
		{At: 0, Peer: 0, Change: churn.Join},
		{At: 10 * s, Peer: 1, Change: churn.Join},
		{At: 20 * s, Peer: 0, Change: churn.Crash},
		{At: 40 * s, Peer: 1, Change: churn.Leave},
		{At: 50 * s, Peer: 1, Change: churn.Join},
		{At: 52 * s, Peer: 1, Change: churn.Leave},
	}}
	for work, want := range map[units.Work]time.Duration{
		0: 0, 10: 10 * s, 11: 10_666_666_666, 25: 20 * s, 35: 40 * s, 36: 52 * s,
	} {
		if got, ok := timeline.FluidBound(population, work*units.WorkSecond); !ok || got != want {
			t.Errorf("%d s of work: got %v, %v; want %v", work, got, ok, want)
		}
	}
	if got, ok := timeline.FluidBound(population, 36*units.WorkSecond+1); ok {
		t.Errorf("more work than all sessions hold is done at %v", got)
	}
	if median, joins := timeline.MedianSession(), timeline.Count(churn.Join, 50*s); median != 20*s || joins != 2 {
		t.Errorf("the median session is %v, and %d joins are before 50s", median, joins)
	}
}

func TestFluidBoundAgreesWithASumOverPeers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		spec := halfGo(rapid.IntRange(100, 500).Draw(t, "peers"))
		spec.Seed = random.Seed(rapid.Uint64().Draw(t, "seed"))
		spec.Joins = churn.JoinEvery(20 * s)
		spec.Work = units.Work(rapid.Int64Range(1e4, 2e10).Draw(t, "work")) * units.WorkSecond
		timeline, population := build(t, spec)
		bound, ok := timeline.FluidBound(population, spec.Work)
		joined, gone := sessions(t, timeline, spec.Peers)
		done := 0.0
		for peer, until := range gone {
			if until == 0 || until > bound {
				until = bound
			}
			done += max(until-joined[peer], 0).Seconds() * float64(population.Of(peer).Capacity)
		}
		if ratio := done / spec.Work.Seconds(); !ok || ratio > 1+1e-13 || math.Abs(ratio-1) > 1e-10 {
			t.Fatalf("the share %v of the work is done at the bound %v, %v", ratio, bound, ok)
		}
	})
}
