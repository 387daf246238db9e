package sweep

import (
	"slices"

	"idlewild/experiments/internal/results"
)

// Load returns the result of the sweep in folder, however far it has come.
func Load(folder *results.Folder) (*Result, error) {
	plan, err := readPlan(folder)
	if err != nil {
		return nil, err
	}
	summaries := plan.gather(folder)
	summaries.fillFrom(plan.recorded(folder))
	return tally(plan, summaries), nil
}

// table holds summaries by cell and seed, and nil for a run that it lacks.
type table [][]*results.Summary

func (p *Plan) newTable() table {
	summaries := make(table, len(p.Cells))
	for cell := range summaries {
		summaries[cell] = make([]*results.Summary, len(p.Seeds))
	}
	return summaries
}

// fillFrom takes the settled runs of other where t has none.
func (t table) fillFrom(other table) {
	for cell, runs := range other {
		for seed, run := range runs {
			if settled(run) && !settled(t[cell][seed]) {
				t[cell][seed] = run
			}
		}
	}
}

// recorded reads sweep.json, which stands in for runs whose folders were removed to save space.
func (p *Plan) recorded(folder *results.Folder) table {
	summaries := p.newTable()
	last, err := results.Read[Result](folder, resultFile)
	if err != nil || len(last.Cells) != len(p.Cells) {
		return summaries
	}
	for i, cell := range last.Cells {
		for _, run := range cell.Runs {
			if !settled(run) || run.Host.Build != p.Build {
				continue
			}
			if seed := slices.Index(p.Seeds, run.Seed); seed >= 0 {
				summaries[i][seed] = run
			}
		}
	}
	return summaries
}

// gather reads the runs' folders. A summary that is absent, damaged or another's is nil.
func (p *Plan) gather(folder *results.Folder) table {
	summaries := p.newTable()
	for cell := range p.Cells {
		for i, seed := range p.Seeds {
			summary, err := results.Read[results.Summary](folder.At(p.RunFolder(cell, seed)), results.SummaryFile)
			if err == nil && summary.Seed == seed && summary.Host.Build == p.Build {
				summaries[cell][i] = summary
			}
		}
	}
	return summaries
}
