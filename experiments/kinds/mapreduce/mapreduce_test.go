package mapreduce

import (
	"testing"

	"idlewild/actors/mapreduce"
	"idlewild/actors/stealing"
	"idlewild/experiments/internal/kindtest"
	"idlewild/experiments/kind"
	"idlewild/workloads/span"
)

func TestEveryStrategySurvivesChurnInBothPhases(t *testing.T) {
	for _, strategy := range []string{"equity", "v2", "adaptive"} {
		summary := kindtest.Run(t, Kind(), "mapreduce", "peers=41", "experiment.maps=300", "experiment.reduces=200",
			"experiment.fan_out=10", "churn.when=spread", "experiment.strategy="+strategy)
		m := summary.Metrics
		if !summary.Checks["shares_exactly_once"] || m["shares_shuffled"] < 3000 || m["tasks_abandoned"] == 0 || m["capacity_transfers"] == 0 {
			t.Errorf("%s: checks %v, metrics %v", strategy, summary.Checks, m)
		}
		if m["map_phase_s"] >= m["fluid_bound_s"] || (m["races"] > 0) != (strategy == "adaptive") {
			t.Errorf("%s: metrics %v", strategy, m)
		}
	}
}

func TestTheCheckOfSharesCanFail(t *testing.T) {
	// Two maps each owe a share to the one reduce.
	both, accept := mapreduce.Mark(0)+mapreduce.Mark(1), stealing.Accepted{Span: span.Span{To: 20}}
	for name, c := range map[string]struct {
		shuffled      int
		sent, got     uint64
		early, isFine bool
	}{
		"sound":                    {2, mapreduce.Mark(0), both, false, true},
		"a share never arrived":    {2, mapreduce.Mark(0), mapreduce.Mark(0), false, false},
		"a share arrived twice":    {2, mapreduce.Mark(0), both + mapreduce.Mark(1), false, false},
		"a share went astray":      {2, mapreduce.Mark(7), both, false, false},
		"a map skipped its shares": {1, mapreduce.Mark(0), both, false, false},
		"a reduce ran too early":   {2, mapreduce.Mark(0), both, true, false},
	} {
		check := newChecker(&mapreduce.Config{Maps: 2, Reduces: 1, FanOut: 1}, 10)
		for mapTask := range c.shuffled {
			check.shuffled(0, 0, mapreduce.Shuffled{Map: mapTask, Reduces: c.sent})
		}
		if !c.early {
			check.accepted(0, 0, accept)
		}
		check.gathered(0, 0, mapreduce.Gathered{Maps: c.got})
		outcome := &kind.Outcome{Metrics: map[string]float64{}, Checks: map[string]bool{}}
		if check.judge(outcome); outcome.Checks["shares_exactly_once"] != c.isFine {
			t.Errorf("%s: checks %v", name, outcome.Checks)
		}
	}
}
