// Package stealing is the experiment kind that compares equity with work stealing.
package stealing

import (
	"embed"
	"fmt"
	"time"

	"idlewild/actors"
	"idlewild/actors/stealing"
	"idlewild/experiments/kind"
	"idlewild/workloads/units"
)

//go:embed *.yaml
var scenarios embed.FS

// Kind returns the kind "stealing".
func Kind() kind.Kind {
	return kind.Kind{
		Name:      "stealing",
		Summary:   "one divisible job, shared by equity or by work stealing",
		Scenarios: scenarios,
		Headline: []kind.Metric{
			{Name: "makespan_s", Label: "makespan", Unit: kind.Seconds, Better: kind.Lower},
			{Name: "speedup", Label: "speedup", Better: kind.Higher, Bound: "fluid_speedup"},
			{Name: "efficiency", Label: "efficiency", Unit: kind.Share, Better: kind.Higher},
			{Name: "steals", Label: "steals"},
		},
		Latencies: []string{"lookup_latency"},
		Stress:    stress,
		New:       func() kind.Experiment { return defaultSettings() },
	}
}

func (s *settings) Demand(peers int) (kind.Demand, error) {
	work, _, err := s.size(peers)
	return kind.Demand{Work: work, Owners: 1, MinPeers: 1}, err
}

func (s *settings) Prepare(world *kind.World) (*kind.Trial, error) {
	net, timing, err := s.BuildOverlay(world)
	if err != nil {
		return nil, err
	}
	job, err := s.job(world, timing)
	if err != nil {
		return nil, err
	}
	program := job.Program(net)
	check := &checker{work: job.Work, bound: world.FluidBound}
	program.Protocol = append(program.Protocol, actors.OnRecord(check.computed), actors.OnRecord(check.accepted))
	return trackUsefulness(world, &kind.Trial{Program: program, Finite: true, Warnings: append(s.OverlayWarnings(world), warnings(job, world)...), Judge: check.judge}), nil
}

// warnings names the times that are too long for the world's sessions.
func warnings(job *stealing.Job, world *kind.World) []string {
	var found []string
	outlasts := func(what string, d time.Duration, remedy string) {
		if world.MedianSession > 0 && d > world.MedianSession {
			found = append(found, fmt.Sprintf("%s (%s) is longer than the median session (%s); %s",
				what, units.Approx(d), units.Approx(world.MedianSession), remedy))
		}
	}
	outlasts("the crash timeout", job.CrashTimeout(), "lower experiment.timestamp")
	if job.Strategy == stealing.Equity {
		outlasts("a task", units.Capacity(1).Time(job.Work/units.Work(job.Tasks)), "raise the number of tasks")
	}
	return found
}
