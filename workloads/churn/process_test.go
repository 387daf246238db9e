package churn_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"idlewild/workloads/churn"
	"idlewild/workloads/dist"
	"idlewild/workloads/internal/filetest"
	"idlewild/workloads/random"
	"idlewild/workloads/setting"
	"idlewild/workloads/units"
)

func specOf(model string, peers int, duration time.Duration) churn.Spec {
	config := churn.DefaultConfig()
	config.Model = model
	return churn.Spec{Churn: config, Peers: peers, Duration: duration, Seed: 1}
}

func liveAt(timeline *churn.Timeline, at time.Duration) int {
	return timeline.Count(churn.Join, at+1) - timeline.Count(churn.Leave, at+1) - timeline.Count(churn.Crash, at+1)
}

func refused(t *testing.T, spec churn.Spec, key, want string) {
	t.Helper()
	spec.Hosts = population(t, spec)
	_, err := churn.Build(spec)
	if fault, ok := errors.AsType[*setting.Error](err); !ok || fault.Key != key || !strings.Contains(fault.Error(), want) {
		t.Errorf("got %v, want %q in %s", err, want, key)
	}
}

func TestPoissonReplacesPeersAtItsRate(t *testing.T) {
	spec := specOf(churn.Poisson, 1000, 50_000*s)
	spec.Churn.Rate, spec.Churn.CrashShare = 0.4, 0.25
	timeline, _ := build(t, spec)
	var gaps []float64
	last := time.Duration(0)
	for _, e := range timeline.Events {
		if e.Change != churn.Join {
			gaps, last = append(gaps, (e.At-last).Seconds()), e.At
		}
	}
	if mean, sd := stat.MeanStdDev(gaps, nil); math.Abs(mean-2.5) > 0.06 || math.Abs(sd-2.5) > 0.08 {
		t.Errorf("the gaps between departures have the mean %v and deviation %v", mean, sd)
	}
	if crashes := timeline.Count(churn.Crash, spec.Duration); math.Abs(float64(crashes)/float64(len(gaps))-0.25) > 0.01 {
		t.Errorf("%d of %d crash", crashes, len(gaps))
	}
	for at := time.Duration(0); at < spec.Duration; at += 999 * s {
		if live := liveAt(timeline, at); live != 1000 {
			t.Fatalf("%d are live at %v", live, at)
		}
	}
	if median := timeline.MedianSession().Seconds(); math.Abs(median-2500*math.Ln2) > 1e-3 {
		t.Errorf("the median session is %v s", median)
	}
}

func TestPresetsAreInSteadyStateFromTheStart(t *testing.T) {
	const peers = 20_000
	for preset, hours := range map[string][2]float64{
		"skype": {15.10, 13.42}, "overnet": {2.22, 7.78}, "microsoft": {60.10, 14.05}, "planetlab": {120.6, 25.5},
	} {
		spec := specOf(churn.Sessions, peers, 12*time.Hour)
		spec.Churn.Preset = preset
		timeline, _ := build(t, spec)
		for _, at := range []time.Duration{0, time.Hour, 11 * time.Hour} {
			if got, want := float64(liveAt(timeline, at))/peers, hours[0]/(hours[0]+hours[1]); math.Abs(got-want) > 0.012 {
				t.Errorf("%s: %v are up at %v, want %v", preset, got, at, want)
			}
		}
		gone := float64(timeline.Count(churn.Leave, 3*time.Hour) + timeline.Count(churn.Crash, 3*time.Hour))
		if want := 3 * peers / (hours[0] + hours[1]); math.Abs(gone-want) > 6*math.Sqrt(want) {
			t.Errorf("%s: %v go in the first three hours, want %v", preset, gone, want)
		}
	}
}

// checkTurns checks all that a Timeline promises, and that nobody comes before their turn.
func checkTurns(t failer, spec churn.Spec, timeline *churn.Timeline) {
	spec.Churn = churn.DefaultConfig()
	turns, _ := build(t, spec)
	seen := make([]uint32, spec.Peers)
	for i, e := range timeline.Events {
		if i > 0 {
			if before := timeline.Events[i-1]; before.At > e.At || before.At == e.At && before.Peer >= e.Peer {
				t.Fatal("out of order: ", before, e)
			}
		}
		seen[e.Peer]++
		if (seen[e.Peer]%2 == 1) != (e.Change == churn.Join) || e.Incarnation != (seen[e.Peer]+1)/2 {
			t.Fatal("out of turn: ", e)
		}
		if e.At < turns.Events[e.Peer].At || e.At >= timeline.Until || int(e.Peer) < spec.Owners && e.At > 0 {
			t.Fatal("at the wrong time: ", e)
		}
	}
	if slices.Contains(seen[:spec.Owners], 0) {
		t.Fatal("an owner is missing")
	}
}

func TestALongerRunOnlyAppendsEvents(t *testing.T) {
	trace := setting.Path(filetest.Write(t, "a 2 0 40000 90000 300000\nb 2 10 20 20 100000\nc 1 0 300000\nd 1 250000 260000\n"))
	rapid.Check(t, func(t *rapid.T) {
		model := rapid.SampledFrom([]string{churn.Poisson, churn.Sessions, churn.Trace}).Draw(t, "model")
		spec := specOf(model, rapid.IntRange(3, 30).Draw(t, "peers"), time.Duration(rapid.IntRange(1, 1e6).Draw(t, "duration"))*s)
		spec.Owners, spec.Seed = rapid.IntRange(0, 2).Draw(t, "owners"), random.Seed(rapid.Uint64().Draw(t, "seed"))
		spec.Joins = churn.JoinEvery(time.Duration(rapid.IntRange(0, 1e4).Draw(t, "gap")) * s)
		spec.Churn.Rate, spec.Churn.File, spec.Churn.AtEnd = 1e-3, trace, churn.Wrap
		spec.Churn.Offset = new(dist.Uniform(0, 3*units.Day))
		spec.Churn.TimeScale = rapid.Float64Range(0.1, 3).Draw(t, "scale")
		short, _ := build(t, spec)
		spec.Duration *= 3
		long, _ := build(t, spec)
		checkTurns(t, spec, long)
		n := len(short.Events)
		if !slices.Equal(short.Events, long.Events[:n]) || len(long.Events) > n && long.Events[n].At < short.Until {
			t.Fatal("the longer run has other events")
		}
	})
}

func TestWorkSetsTheHorizon(t *testing.T) {
	spec := specOf(churn.Sessions, 200, 0)
	spec.Owners, spec.Work = 1, 5e7*units.WorkSecond
	timeline, population := build(t, spec)
	bound, _ := timeline.FluidBound(population, spec.Work)
	if timeline.Until != 20*bound {
		t.Errorf("the timeline ends at %v, and the bound is %v", timeline.Until, bound)
	}
	for _, spec.Duration = range []time.Duration{bound / 10, 30 * bound} {
		limited, _ := build(t, spec)
		if same, _ := limited.FluidBound(population, spec.Work); same != bound || limited.Until < spec.Duration {
			t.Errorf("a duration of %v gives the bound %v, and a timeline until %v", spec.Duration, same, limited.Until)
		}
	}
}

func TestEndlessChurnIsRefused(t *testing.T) {
	spec := specOf(churn.Poisson, 100, 365*units.Day)
	refused(t, spec, "churn.rate", "above 0")
	spec.Churn.Rate = 1000
	refused(t, spec, "churn.rate", "more than 20 million")
	spec.Duration, spec.Work = 0, 1e9*units.WorkSecond
	refused(t, spec, "churn.rate", "more than 20 million")
	spec = specOf(churn.Sessions, 100, 0)
	refused(t, spec, "duration", "never ends")
	spec.Churn.Up = new(dist.Pareto(0.9, time.Hour))
	refused(t, spec, "churn.up", "no steady state")
}
