package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"idlewild/experiments/internal/results"
)

// Part is one of Count shares of a sweep's runs, counted from 1. The zero Part is all of them.
type Part struct{ Number, Count int }

// Has deals the runs out in turn, seed by seed, so that more seeds leave each run in its part.
func (p Part) Has(plan *Plan, job Job) bool {
	return p.Count == 0 || (job.Seed*len(plan.Cells)+job.Cell)%p.Count == p.Number-1
}

// Size is how many runs the part has.
func (p Part) Size(plan *Plan) (runs int) {
	for cell := range plan.Cells {
		for seed := range plan.Seeds {
			if p.Has(plan, Job{Cell: cell, Seed: seed}) {
				runs++
			}
		}
	}
	return runs
}

// Status is the worst of the part's own runs.
func (p Part) Status(result *Result) results.Status {
	var own []*results.Summary
	for cell := range result.Cells {
		for seed := range result.Seeds {
			if p.Has(result.Plan, Job{Cell: cell, Seed: seed}) {
				own = append(own, result.run(Job{Cell: cell, Seed: seed}))
			}
		}
	}
	return worst(own)
}

func (r *Result) run(job Job) *results.Summary {
	runs := r.Cells[job.Cell].Runs
	if i := slices.IndexFunc(runs, func(run *results.Summary) bool { return run.Seed == r.Seeds[job.Seed] }); i >= 0 {
		return runs[i]
	}
	return nil
}

// Missing names the folders of the runs that are still to do.
func (r *Result) Missing() (folders []string) {
	for seed := range r.Seeds {
		for cell := range r.Cells {
			if !settled(r.run(Job{Cell: cell, Seed: seed})) {
				folders = append(folders, r.Plan.RunFolder(cell, r.Seeds[seed]))
			}
		}
	}
	return folders
}

// CommonPlan returns the plan of parts, or says which of them belongs to another sweep.
func CommonPlan(parts []*results.Folder) (widest *Plan, err error) {
	for _, part := range parts {
		plan, err := readPlan(part)
		if err != nil {
			return nil, err
		}
		if widest == nil || len(plan.Seeds) > len(widest.Seeds) {
			widest = plan
		}
	}
	for _, part := range parts {
		if err := widest.Fits(part); err != nil {
			if conflict, ok := errors.AsType[*ConflictError](err); ok {
				err = errors.New(conflict.Problem) // Its remedy is one for carrying on.
			}
			return nil, fmt.Errorf("%s, beside the other parts, %w", part.Path, err)
		}
	}
	return widest, nil
}

// InTheWay names a file in a folder that is no sweep's, which a merge there would replace.
func InTheWay(folder *results.Folder) (name string, found bool) {
	written := []string{resultFile, tableFile, results.PageFile, results.ChartFolder, runsFolder}
	i := slices.IndexFunc(written, folder.Has)
	if i < 0 || folder.Has(PlanFile) {
		return "", false
	}
	return written[i], true
}

// Merge copies the parts' finished runs into a folder that this process holds, unless it has them.
func Merge(plan *Plan, parts []*results.Folder, into *results.Folder) (*Result, error) {
	merged, err := Open(nil, plan, into)
	if err != nil {
		return nil, err
	}
	for _, part := range parts {
		merged.recorded.fillFrom(plan.recorded(part))
		for cell, runs := range plan.gather(part) {
			for seed, summary := range runs {
				if !settled(summary) || settled(merged.summaries[cell][seed]) {
					continue
				}
				run := plan.RunFolder(cell, plan.Seeds[seed])
				if err := copyRun(part.At(run), into.At(run)); err != nil {
					return nil, err
				}
				merged.summaries[cell][seed] = summary
			}
		}
	}
	return merged.write()
}

// copyRun makes the copy appear whole, or not at all.
func copyRun(from, to *results.Folder) error {
	draft := to.Path + ".copy"
	err := cmp.Or(discard(to), os.RemoveAll(draft))
	if err == nil {
		err = os.CopyFS(draft, os.DirFS(from.Path))
	}
	if err == nil {
		err = os.Rename(draft, to.Path)
	}
	return results.WriteError(to.Path, err)
}
