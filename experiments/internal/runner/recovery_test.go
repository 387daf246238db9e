package runner

import (
	"testing"
	"time"

	"idlewild/experiments/internal/results"
	"idlewild/experiments/kind"
)

func TestRecoveryIsALastingReturnToTheLevelBefore(t *testing.T) {
	const none, never = -1, -1
	for name, c := range map[string]struct {
		values         []float64
		from, until    time.Duration
		next           time.Duration
		lowest, waited float64
	}{
		"dip":               {[]float64{1, 1, 0.5, 0.8, 1, 1, 1, 1, 1, 0}, 2, 2, 99, 0.5, 2},
		"no dip":            {[]float64{1, 1, 1, 1, 1, 1, 1}, 2, 2, 99, 1, 0},
		"relapse":           {[]float64{1, 1, 1, 1, 0.7, 1, 1, 1, 1, 1}, 2, 2, 99, 0.7, 3},
		"from the healing":  {[]float64{1, 0.4, 0.5, 0.9, 1, 1}, 1, 3, 99, 0.4, 1},
		"never":             {[]float64{1, 1, 0.5, 0.9, 0.9}, 2, 2, 99, 0.5, never},
		"lucky last row":    {[]float64{1, 1, 0.5, 0.6, 0.5, 1}, 2, 2, 99, 0.5, never},
		"lucky before next": {[]float64{1, 0.5, 0.5, 1, 0.1, 0.1}, 1, 1, 4, 0.1, never},
		"never healed":      {[]float64{1, 1, 1, 1}, 2, 99, 99, 1, never},
		"noise":             {[]float64{0.8, 1, 0.2, 0.75, 0.9, 0.8}, 2, 2, 99, 0.2, 1},
		"gaps say nothing":  {[]float64{1, 0.5, none, none, 1, 1}, 1, 1, 99, 0.5, 3},
		"nothing before":    {[]float64{none, 0.9, 1, 1}, 1, 1, 99, 0.9, 1},
		"before next fault": {[]float64{1, 0.5, 1, 1, 0.1, 0.1}, 1, 1, 4, 0.5, 1},
	} {
		health := curve{Gauge: kind.Gauge{Name: "share", Ideal: 1}}
		for i, value := range c.values {
			r := reading{span: period{time.Duration(i) * time.Second, time.Duration(i+1) * time.Second}}
			if value != none {
				r.part, r.whole = value, 1
			}
			health.readings = append(health.readings, r)
		}
		var fault results.Fault
		judgeRecovery(&fault, health, period{c.from * time.Second, c.until * time.Second}, c.next*time.Second, nil)
		waited := float64(never)
		if fault.RecoveryS != nil {
			waited = *fault.RecoveryS
		}
		if *fault.Lowest != c.lowest || waited != c.waited {
			t.Errorf("%s: lowest %v, recovery %v; want %v and %v", name, *fault.Lowest, waited, c.lowest, c.waited)
		}
	}
}
