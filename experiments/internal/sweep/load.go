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
	// sweep.json stands in for runs whose folders were removed to save space.
	if last, err := results.Read[Result](folder, resultFile); err == nil && len(last.Cells) == len(plan.Cells) {
		for i, cell := range last.Cells {
			for _, run := range slices.DeleteFunc(cell.Runs, func(run *results.Summary) bool { return !settled(run) }) {
				if seed := slices.Index(plan.Seeds, run.Seed); seed >= 0 && summaries[i][seed] == nil {
					summaries[i][seed] = run
				}
			}
		}
	}
	return tally(plan, summaries), nil
}

// gather reads the summaries by cell and seed. One that is absent, damaged or another's is nil.
func (p *Plan) gather(folder *results.Folder) [][]*results.Summary {
	summaries := make([][]*results.Summary, len(p.Cells))
	for cell := range p.Cells {
		summaries[cell] = make([]*results.Summary, len(p.Seeds))
		for i, seed := range p.Seeds {
			summary, err := results.Read[results.Summary](folder.At(p.RunFolder(cell, seed)), results.SummaryFile)
			if err == nil && summary.Seed == seed && summary.Host.Build == p.Build {
				summaries[cell][i] = summary
			}
		}
	}
	return summaries
}
