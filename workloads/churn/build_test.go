package churn_test

import (
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"idlewild/workloads/churn"
	"idlewild/workloads/hosts"
	"idlewild/workloads/random"
	"idlewild/workloads/setting"
	"idlewild/workloads/units"
)

const s = time.Second

type failer interface{ Fatal(...any) }

// halfGo has one owner, and half of the others go, spread over the run.
func halfGo(peers int) churn.Spec {
	config := churn.DefaultConfig()
	config.Model = churn.Fraction
	return churn.Spec{Churn: config, Peers: peers, Owners: 1, Seed: 1}
}

func population(t failer, spec churn.Spec) *hosts.Population {
	p, err := hosts.DefaultConfig().Build(spec.Peers, spec.Owners, spec.Seed)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func build(t failer, spec churn.Spec) (*churn.Timeline, *hosts.Population) {
	spec.Hosts = population(t, spec)
	timeline, err := churn.Build(spec)
	if err != nil {
		t.Fatal(err)
	}
	return timeline, spec.Hosts
}

// sessions returns each peer's join, and its departure or 0. It checks the order of events.
func sessions(t failer, timeline *churn.Timeline, peers int) (joined, gone []time.Duration) {
	joined, gone = make([]time.Duration, peers), make([]time.Duration, peers)
	seen := make([]int, peers)
	for i, e := range timeline.Events {
		if before := timeline.Events[max(i-1, 0)]; before.At > e.At || before.At == e.At && before.Peer > e.Peer {
			t.Fatal("out of order: ", before, e)
		}
		seen[e.Peer]++
		switch {
		case e.Incarnation == 1 && seen[e.Peer] == 1 && e.Change == churn.Join:
			joined[e.Peer] = e.At
		case e.Incarnation == 1 && seen[e.Peer] == 2 && e.Change != churn.Join:
			gone[e.Peer] = e.At
		default:
			t.Fatal("out of turn: ", e)
		}
	}
	return joined, gone
}

func TestJoins(t *testing.T) {
	for joins, want := range map[churn.Joins][]time.Duration{
		{}:                      {0, 0, 0, 0, 0},
		churn.JoinEvery(20 * s): {0, 0, 20 * s, 40 * s, 60 * s},
		churn.JoinOver(40 * s):  {0, 0, 10 * s, 20 * s, 30 * s},
	} {
		read := churn.JoinEvery(time.Hour)
		if err := read.UnmarshalSetting(joins.MarshalSetting()); err != nil || read != joins {
			t.Errorf("%v reads back as %v, %v", joins, read, err)
		}
		timeline, _ := build(t, churn.Spec{Joins: joins, Churn: churn.DefaultConfig(), Peers: 5, Owners: 2})
		if got, _ := sessions(t, timeline, 5); !slices.Equal(got, want) || len(timeline.Events) != 5 {
			t.Errorf("%v gives %v", joins, timeline.Events)
		}
	}
	for _, bad := range []setting.Value{
		{Text: "20s"}, {Items: []setting.Value{}},
		setting.Mapping("each", setting.Value{Text: "20s"}), setting.Mapping("every", setting.Value{Text: "20"}),
	} {
		if new(churn.Joins).UnmarshalSetting(bad) == nil {
			t.Errorf("%v was accepted", bad)
		}
	}
}

func TestSpreadChurnHappensAsAskedAndInTime(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		spec := halfGo(rapid.IntRange(3, 300).Draw(t, "peers"))
		spec.Owners = rapid.IntRange(1, 3).Draw(t, "owners")
		spec.Seed = random.Seed(rapid.Uint64().Draw(t, "seed"))
		percent, crashPercent := rapid.IntRange(0, 100).Draw(t, "share"), rapid.IntRange(0, 100).Draw(t, "crashes")
		spec.Churn.Share, spec.Churn.CrashShare = units.Share(percent)/100, units.Share(crashPercent)/100
		spec.Joins = churn.JoinEvery(time.Duration(rapid.IntRange(0, 100).Draw(t, "gap")) * s)
		spec.Work = units.Work(rapid.IntRange(1, 1e7).Draw(t, "work")) * units.WorkSecond
		spec.Duration = time.Duration(rapid.IntRange(0, 1e4).Draw(t, "duration")) * s
		timeline, population := build(t, spec)

		going := (percent*(spec.Peers-spec.Owners) + 50) / 100
		crashing := (crashPercent*going + 50) / 100
		leaves, crashes := timeline.Count(churn.Leave, math.MaxInt64), timeline.Count(churn.Crash, math.MaxInt64)
		if leaves != going-crashing || crashes != crashing {
			t.Fatalf("%d leave and %d crash, want %d and %d", leaves, crashes, going-crashing, crashing)
		}
		end, _ := timeline.FluidBound(population, spec.Work)
		if spec.Duration > 0 {
			end = min(end, spec.Duration)
		}
		joined, gone := sessions(t, timeline, spec.Peers)
		for peer := range joined {
			if peer < spec.Owners && joined[peer]+gone[peer] > 0 || joined[peer] < end && gone[peer] >= end {
				t.Fatalf("peer %d is there from %v to %v, and the run ends at %v", peer, joined[peer], gone[peer], end)
			}
		}
	})
}

func TestSpreadIsUniformUpToTheFluidBound(t *testing.T) {
	spec := halfGo(20_001)
	spec.Joins, spec.Work = churn.JoinEvery(s), 2e8*units.WorkSecond
	timeline, population := build(t, spec)
	bound, _ := timeline.FluidBound(population, spec.Work)
	joined, gone := sessions(t, timeline, spec.Peers)
	var tenths [10]int
	for peer := range gone {
		if gone[peer] > 0 {
			tenths[10*(gone[peer]-joined[peer])/(bound-joined[peer])]++
		}
	}
	if slices.Min(tenths[:]) < 900 || slices.Max(tenths[:]) > 1100 {
		t.Errorf("departures by tenth of the time left: %v", tenths)
	}
}

func TestAfterJoin(t *testing.T) {
	spec := halfGo(1001)
	spec.Joins, spec.Churn.When = churn.JoinEvery(s), churn.AfterJoin
	half, _ := build(t, spec)
	spec.Churn.Share = 1
	all, _ := build(t, spec)
	joined, goneOfHalf := sessions(t, half, spec.Peers)
	_, gone := sessions(t, all, spec.Peers)
	for peer := 1; peer < spec.Peers; peer++ {
		stay := gone[peer] - joined[peer]
		if stay < 20*s || stay > 40*s || goneOfHalf[peer] > 0 && goneOfHalf[peer] != gone[peer] {
			t.Fatalf("peer %d stays %v; with half the churn it goes at %v", peer, stay, goneOfHalf[peer])
		}
	}
	if median := all.MedianSession(); median < 29*s || median > 31*s || half.MedianSession() != 0 {
		t.Errorf("median sessions are %v and %v", median, half.MedianSession())
	}
	spec.Seed++
	if other, _ := build(t, spec); slices.Equal(other.Events, all.Events) {
		t.Error("the seed has no effect")
	}
}

func TestErrorsNameTheKey(t *testing.T) {
	for key, spoil := range map[string]func(*churn.Spec){
		"churn.when":        func(*churn.Spec) {},
		"churn.share":       func(c *churn.Spec) { c.Churn.Share = 2 },
		"churn.crash_share": func(c *churn.Spec) { c.Churn.CrashShare = -1 },
		"churn.model":       func(c *churn.Spec) { c.Churn.Model = "some" },
		"churn.stay":        func(c *churn.Spec) { c.Churn = churn.Config{Model: churn.Fraction, When: churn.AfterJoin} },
		"joins":             func(c *churn.Spec) { c.Joins = churn.JoinEvery(units.Forever) },
		"peers":             func(c *churn.Spec) { c.Owners = 11 },
	} {
		spec := halfGo(10)
		spoil(&spec)
		_, err := churn.Build(spec)
		if fault, ok := errors.AsType[*setting.Error](err); !ok || fault.Key != key || fault.Remedy == "" {
			t.Errorf("got %v, want a fault in %s", err, key)
		}
	}
}

func BenchmarkMillionPeers(b *testing.B) {
	spec := halfGo(1_000_000)
	spec.Joins, spec.Work = churn.JoinEvery(s), 5.6e11*units.WorkSecond
	for b.Loop() {
		timeline, population := build(b, spec)
		timeline.FluidBound(population, spec.Work)
	}
}
