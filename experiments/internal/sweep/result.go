// Package sweep runs every cell of a grid under the same seeds, and compares each with its baseline.
package sweep

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"idlewild/experiments/internal/results"
	"idlewild/workloads/random"
)

// Result is sweep.json. It follows from the plan and the summaries of its runs alone.
type Result struct {
	Version  int    `json:"version"`
	Scenario string `json:"scenario"`
	// Status is the worst of any run's.
	Status results.Status `json:"status"`
	// Keys orders the keys of each cell's Values.
	Keys     []string      `json:"keys"`
	Seeds    []random.Seed `json:"seeds"`
	Warnings []string      `json:"warnings"`
	Cells    []Cell        `json:"cells"`
	Plan     *Plan         `json:"-"`
}

// Cell is the runs of one combination of settings.
type Cell struct {
	Values map[string]json.RawMessage `json:"values"`
	// Baseline is the index of the cell that this one is compared with, which may be itself.
	Baseline int `json:"baseline"`
	// Folder holds a folder for each run, and is relative to the sweep's.
	Folder string `json:"folder"`
	// Runs are ordered by seed, and lack those that never began.
	Runs      []*results.Summary `json:"runs"`
	Completed int                `json:"completed"`
	// Metrics cover completed runs only.
	Metrics        map[string]Estimate `json:"metrics"`
	VersusBaseline map[string]Change   `json:"versus_baseline,omitempty"`
	Verdict        *Verdict            `json:"verdict,omitempty"`
}

func tally(plan *Plan, summaries table) *Result {
	result := &Result{
		Version: results.Version, Scenario: plan.Scenario, Status: worst(slices.Concat(summaries...)),
		Keys: plan.Keys, Seeds: plan.Seeds, Warnings: plan.Warnings, Plan: plan,
	}
	samples := make([]sample, len(summaries))
	for i, runs := range summaries {
		samples[i] = sampleOf(runs)
	}
	for i, planned := range plan.Cells {
		cell := Cell{
			Values: map[string]json.RawMessage{}, Baseline: planned.Baseline, Folder: planned.Folder,
			Runs:      slices.DeleteFunc(slices.Clone(summaries[i]), func(s *results.Summary) bool { return s == nil }),
			Completed: samples[i].completed(), Metrics: samples[i].estimates(),
		}
		for k, key := range plan.Keys {
			cell.Values[key] = planned.Values[k]
		}
		if planned.Baseline != i {
			cell.VersusBaseline = samples[i].changes(samples[planned.Baseline])
			cell.Verdict = samples[i].judge(samples[planned.Baseline], plan.Kinds[planned.Kind].Headline)
		}
		result.Cells = append(result.Cells, cell)
	}
	return result
}

// HostEstimate returns the estimate of a figure of the machine over the cell's completed runs.
func (c Cell) HostEstimate(figure func(results.Host) float64) (Estimate, bool) {
	var values []float64
	for _, run := range c.Runs {
		if run.Status == results.Completed {
			values = append(values, figure(run.Host))
		}
	}
	if values == nil {
		return Estimate{}, false
	}
	return estimate(values), true
}

func worst(summaries []*results.Summary) results.Status {
	order := []results.Status{results.Completed, results.Unfinished, results.Failed, results.Interrupted}
	rank := 0
	for _, summary := range summaries {
		if summary == nil {
			return results.Interrupted
		}
		rank = max(rank, slices.Index(order, summary.Status))
	}
	return order[rank]
}

// rows returns results.csv, which has a row for each run.
func (r *Result) rows() [][]string {
	seen := map[string]float64{}
	for _, cell := range r.Cells {
		for _, run := range cell.Runs {
			maps.Copy(seen, run.Figures())
		}
	}
	names := slices.Sorted(maps.Keys(seen))
	rows := [][]string{slices.Concat(r.Keys, []string{"seed", "status", "digest", "emulated_s"}, names,
		[]string{"host.setup_s", "host.wall_s", "host.messages_per_s", "host.peak_rss_bytes", "host.kept_up"})}
	for i, cell := range r.Cells {
		for _, run := range cell.Runs {
			rows = append(rows, slices.Concat(r.Plan.Cells[i].Labels, runColumns(run, names)))
		}
	}
	return rows
}

func runColumns(run *results.Summary, names []string) []string {
	row := []string{strconv.FormatUint(uint64(run.Seed), 10), string(run.Status), run.Digest, results.Number(run.EmulatedS)}
	figures := run.Figures()
	for _, name := range names {
		text := ""
		if value, ok := figures[name]; ok {
			text = results.Number(value)
		}
		row = append(row, text)
	}
	keptUp := ""
	if run.Host.KeptUp != nil {
		keptUp = strconv.FormatBool(*run.Host.KeptUp)
	}
	host := run.Host
	return append(row, results.Number(host.SetupS), results.Number(host.WallS), results.Number(host.MessagesPerS),
		strconv.FormatInt(host.PeakRSSBytes, 10), keptUp)
}
