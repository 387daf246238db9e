package cli

import (
	"math"
	"os"
	"time"

	"idlewild/actors"
	"idlewild/actors/engine"
	"idlewild/experiments/kind"
	"idlewild/experiments/kinds/phold"
	"idlewild/workloads/setting"
	"idlewild/workloads/units"
)

var testKinds = []kind.Kind{phold.Kind(), {
	Name:     "chore",
	Defaults: "peers: 4\nhosts: {tiers: [1]}\nnetwork: {topology: {model: flat}}",
	Headline: []kind.Metric{
		{Name: "makespan_s", Label: "makespan", Unit: kind.Seconds, Better: kind.Lower},
		{Name: "efficiency", Label: "of fluid bound", Unit: kind.Share},
	},
	Latencies: []string{"chore_latency"},
	New:       func() kind.Experiment { return &chore{Takes: 10 * time.Second, Fault: "none"} },
}}

// chore is finite work that its owner finishes after a set time and up to a second more, unless
// it goes wrong in the way asked for.
type chore struct {
	Takes time.Duration `key:"takes"`
	Fault string        `key:"fault" oneof:"none,panic,check,quiet,stall,hang,dawdle,odd-seeds,odd-values,refuse,setup-panic,setup-hang,judge-panic"`
}

var choreLatency = actors.NewHistogram("chore_latency")

func (c *chore) Demand(int) (kind.Demand, error) {
	return kind.Demand{Work: 20 * units.WorkSecond, Owners: 1}, nil
}

// hang tells the test that started this process, and never returns.
func hang() {
	if err := os.WriteFile("hanging", nil, 0o644); err != nil {
		panic(err)
	}
	time.Sleep(time.Hour)
}

func (c *chore) Prepare(world *kind.World) (*kind.Trial, error) {
	switch c.Fault {
	case "refuse":
		return nil, setting.Errorf("fault", "ask for another", "is refused")
	case "setup-panic":
		panic("no set-up")
	case "setup-hang":
		hang()
	case "odd-seeds":
		if world.Seed%2 == 1 {
			c.Fault = "quiet"
		}
	}
	program := actors.Program{
		Protocol: actors.Protocol{choreLatency},
		NewPeer:  func(env *actors.Env) actors.Peer { return &worker{env, c} },
	}
	if c.Fault == "stall" {
		program.Patience = time.Minute
	}
	return &kind.Trial{Program: program, Finite: true, Judge: func(o *kind.Outcome) { c.judge(world, o) }}, nil
}

func (c *chore) judge(world *kind.World, outcome *kind.Outcome) {
	outcome.Checks["honest"] = c.Fault != "check"
	if outcome.Finished {
		outcome.Metrics["makespan_s"] = outcome.End.Seconds()
		outcome.Metrics["efficiency"] = world.FluidBound.Seconds() / outcome.End.Seconds()
	}
	switch c.Fault {
	case "odd-values":
		outcome.Metrics["ratio"] = math.NaN()
	case "judge-panic":
		panic("no judgement")
	}
}

type worker struct {
	env *actors.Env
	*chore
}

func (w *worker) Start() {
	if w.env.Self().Peer() == 0 {
		w.env.After(w.Takes+time.Duration(w.env.Rand().IntN(1000))*time.Millisecond, w.conclude)
	}
}

func (w *worker) conclude() {
	choreLatency.Record(w.env, 20*time.Millisecond)
	switch w.Fault {
	case "panic":
		panic("dropped the bucket")
	case "hang":
		hang()
	case "dawdle":
		time.Sleep(2 * engine.LatenessLimit)
		w.env.After(time.Millisecond, w.env.Finish)
	case "stall":
		w.env.After(time.Second, w.conclude)
	case "quiet":
	case "odd-values":
		choreLatency.Record(w.env, -1)
		w.env.Finish()
	default:
		w.env.Finish()
	}
}
