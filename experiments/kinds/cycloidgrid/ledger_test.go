package cycloidgrid

import (
	"math"
	"testing"
	"time"

	"idlewild/actors"
	"idlewild/actors/cycloidgrid"
	"idlewild/actors/peertest"
	"idlewild/experiments/kind"
	"idlewild/workloads/dist"
	"idlewild/workloads/jobs"
	"idlewild/workloads/units"
)

func TestLedgerCatchesEachBreach(t *testing.T) {
	w, host, attempt := peertest.New(t, peertest.Config{Peers: 1}), actors.NewAddr(0, 1), cycloidgrid.Attempt{Number: 1}
	for name, c := range map[string]struct {
		needs   jobs.Needs
		ranFor  time.Duration
		results int
		breaks  string
	}{
		"sound":     {ranFor: time.Second, results: 1},
		"too slow":  {needs: jobs.Needs{Capacity: 2}, ranFor: time.Second, results: 1, breaks: "constraints_met"},
		"cut short": {ranFor: time.Millisecond, results: 1, breaks: "jobs_accounted_once"},
		"twice":     {ranFor: time.Second, results: 2, breaks: "jobs_accounted_once"},
		"forgotten": {ranFor: time.Second, breaks: "jobs_accounted_once"},
	} {
		l := newLedger(&kind.World{Peers: 1, Hosts: w.Hosts, Timeline: w.Timeline}, []jobs.Job{{Work: units.WorkSecond, Needs: c.needs}})
		l.began(0, host, cycloidgrid.Began{})
		l.ran(c.ranFor, host, cycloidgrid.Ran{Attempt: attempt})
		for range c.results {
			l.completed(time.Minute, host, cycloidgrid.Completed{Attempt: attempt})
		}
		outcome := &kind.Outcome{End: time.Hour, Metrics: map[string]float64{}, Checks: map[string]bool{}, Durations: map[string][]time.Duration{}}
		l.judge(outcome)
		for _, check := range []string{"constraints_met", "jobs_accounted_once"} {
			if outcome.Checks[check] == (check == c.breaks) {
				t.Errorf("%s: %s is %v", name, check, outcome.Checks[check])
			}
		}
	}
}

func TestArrivalsHaveTheirDistributionsVariance(t *testing.T) {
	for want, gaps := range map[float64]dist.Of[time.Duration]{
		0: dist.Constant(time.Second), 1: dist.Exponential(time.Second),
		math.Gamma(1+2/0.15)/math.Pow(math.Gamma(1+1/0.15), 2) - 1: dist.Weibull(0.15, 60*time.Millisecond),
	} {
		if a := arrivals(gaps); math.Abs(a.Variance/(a.Mean*a.Mean)-want) > 1e-4*want {
			t.Errorf("%+v, want a squared variation of %v", a, want)
		}
	}
}
