package sweep

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"idlewild/experiments/internal/results"
	"idlewild/experiments/kind"
)

// Interval is a 95% confidence interval by Student's t.
type Interval [2]float64

// Estimate is a metric's mean over N runs. One run gives no interval.
type Estimate struct {
	Mean float64   `json:"mean"`
	CI95 *Interval `json:"ci95,omitempty"`
	N    int       `json:"n"`
}

// Change is the mean difference from the baseline under equal seeds, and its interval, both as
// shares of the size of the baseline's mean. So the interval excludes 0 exactly when the paired
// t-test is significant.
type Change struct {
	Change float64   `json:"change"`
	CI95   *Interval `json:"ci95,omitempty"`
	Pairs  int       `json:"pairs"`
}

// Outcome is how a cell fares against its baseline.
type Outcome string

// Only Better and Worse name a winner.
const (
	Better Outcome = "better"
	Worse  Outcome = "worse"
	// Unclear: the interval of the difference includes 0.
	Unclear Outcome = "unclear"
	OneSeed Outcome = "one-seed"
	// TradeOff: the one that is better in the metric is worse in another, which guards it.
	TradeOff Outcome = "trade-off"
	// Incomplete: under some seed, the cell or its baseline has no completed run with the metric.
	Incomplete Outcome = "incomplete"
)

// Verdict is the outcome in the deciding metric.
type Verdict struct {
	Metric  string  `json:"metric"`
	Outcome Outcome `json:"outcome"`
	// Against is the other metric of a trade-off.
	Against string `json:"against,omitempty"`
}

// sample holds a cell's figures for each seed, and nil where the run did not complete.
type sample []map[string]float64

func sampleOf(runs []*results.Summary) sample {
	s := make(sample, len(runs))
	for i, run := range runs {
		if run != nil && run.Status == results.Completed {
			s[i] = run.Figures()
		}
	}
	return s
}

func (s sample) completed() int {
	n := 0
	for _, figures := range s {
		if figures != nil {
			n++
		}
	}
	return n
}

func (s sample) byMetric() map[string][]float64 {
	values := map[string][]float64{}
	for _, figures := range s {
		for name, value := range figures {
			values[name] = append(values[name], value)
		}
	}
	return values
}

func (s sample) estimates() map[string]Estimate {
	estimates := map[string]Estimate{}
	for name, values := range s.byMetric() {
		estimates[name] = estimate(values)
	}
	return estimates
}

func estimate(values []float64) Estimate {
	e := Estimate{Mean: stat.Mean(values, nil), N: len(values)}
	if n := float64(e.N); n > 1 {
		t := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975)
		half := t * stat.StdErr(stat.StdDev(values, nil), n)
		e.CI95 = &Interval{e.Mean - half, e.Mean + half}
	}
	return e
}

// paired returns the differences from the baseline, and the baseline's values, under the seeds at
// which both have the metric.
func (s sample) paired(baseline sample, metric string) (differences, reference []float64) {
	for i := range s {
		own, hasOwn := s[i][metric]
		other, hasOther := baseline[i][metric]
		if hasOwn && hasOther {
			differences, reference = append(differences, own-other), append(reference, other)
		}
	}
	return differences, reference
}

// changes leaves out the metrics whose mean in the baseline is 0.
func (s sample) changes(baseline sample) map[string]Change {
	changes := map[string]Change{}
	for name := range s.byMetric() {
		differences, reference := s.paired(baseline, name)
		if len(differences) == 0 {
			continue
		}
		scale := math.Abs(stat.Mean(reference, nil))
		if scale == 0 {
			continue
		}
		difference := estimate(differences)
		change := Change{Change: difference.Mean / scale, Pairs: difference.N}
		if ci := difference.CI95; ci != nil {
			change.CI95 = &Interval{ci[0] / scale, ci[1] / scale}
		}
		changes[name] = change
	}
	return changes
}

// judge decides by the first of the headline metrics, under the guard of the others.
func (s sample) judge(baseline sample, headline []kind.Metric) *Verdict {
	if len(headline) == 0 {
		return nil
	}
	verdict := s.verdict(baseline, headline[0])
	for _, metric := range headline[1:] {
		other := s.verdict(baseline, metric)
		if metric.Guards && verdict.namesWinner() && other.namesWinner() && other.Outcome != verdict.Outcome {
			verdict.Outcome, verdict.Against = TradeOff, metric.Name
		}
	}
	return verdict
}

func (v *Verdict) namesWinner() bool { return v != nil && (v.Outcome == Better || v.Outcome == Worse) }

func (s sample) verdict(baseline sample, metric kind.Metric) *Verdict {
	if metric.Better == kind.Neither {
		return nil
	}
	differences, _ := s.paired(baseline, metric.Name)
	verdict := &Verdict{Metric: metric.Name, Outcome: Incomplete}
	if len(differences) < len(s) {
		return verdict
	}
	switch ci := estimate(differences).CI95; {
	case ci == nil:
		verdict.Outcome = OneSeed
	case ci[0] <= 0 && 0 <= ci[1]:
		verdict.Outcome = Unclear
	case (ci[0] > 0) == (metric.Better == kind.Higher):
		verdict.Outcome = Better
	default:
		verdict.Outcome = Worse
	}
	return verdict
}
