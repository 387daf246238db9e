// Package stealing is the experiment kind that compares equity with work stealing. It also holds
// what other kinds need that share a job among volunteers: settings, checks and metrics.
package stealing

import (
	"embed"

	"idlewild/actors/stealing"
	"idlewild/experiments/kind"
)

//go:embed *.yaml
var scenarios embed.FS

// Kind returns the kind "stealing". Its strategies are equity, v1, adaptive and the given ones.
func Kind(own ...stealing.Strategy) kind.Kind {
	strategies := append([]stealing.Strategy{stealing.Equity(), stealing.V1(), stealing.Adaptive()}, own...)
	k := JobKind()
	k.Name, k.Summary = "stealing", "one divisible job, shared by equity or by work stealing"
	k.Scenarios, k.Stress = scenarios, stress
	k.New = func() kind.Experiment {
		return &settings{Strategy: "v1", JobSettings: DefaultJobSettings(), strategies: strategies}
	}
	return k
}

// JobKind returns a kind that shows the metrics of [JobSettings.Trial], and lacks all else.
func JobKind() kind.Kind {
	return kind.Kind{
		Headline: []kind.Metric{
			{Name: "makespan_s", Label: "makespan", Unit: kind.Seconds, Better: kind.Lower},
			{Name: "speedup", Label: "speedup", Better: kind.Higher, Bound: "fluid_speedup"},
			{Name: "efficiency", Label: "efficiency", Unit: kind.Share, Better: kind.Higher},
			{Name: "steals", Label: "steals"},
		},
		Latencies: []string{"lookup_latency"},
		Splits:    capacitySplits(),
	}
}
