package sweep

import (
	"context"
	"errors"
	"fmt"
	"path"
	"runtime"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"idlewild/actors/engine"
	"idlewild/experiments/internal/results"
	"idlewild/experiments/internal/runner"
	"idlewild/experiments/internal/scenario"
)

// Job is one run of a grid, by the indices of its cell and seed.
type Job struct{ Cell, Seed int }

// Options say how a sweep is carried out. Both functions may be called from several goroutines.
type Options struct {
	// Jobs is how many runs on the virtual clock go at once.
	Jobs       int
	OnProgress func(job Job, progress engine.Progress, expected time.Duration)
	OnDone     func(Job)
}

// Forecast sets up each cell under the first seed, and so finds what is wrong with its files and
// settings before anything runs. Its errors are those of runner.Prepare.
func Forecast(ctx context.Context, grid *scenario.Grid) ([]runner.Forecast, error) {
	forecasts := make([]runner.Forecast, len(grid.Cells))
	for i, cell := range grid.Cells {
		s, err := cell.Resolve(grid.Seeds[0])
		if err != nil {
			return nil, cell.Blame(err)
		}
		run, err := runner.Prepare(ctx, s)
		if err != nil {
			return nil, cell.Blame(err)
		}
		forecasts[i] = run.Forecast()
	}
	return forecasts, nil
}

type sweep struct {
	grid    *scenario.Grid
	folder  *results.Folder
	options Options
	// summaries is indexed by cell and seed.
	summaries [][]*results.Summary
}

// Run fills folder with the grid's runs until ctx is done. A run that fails does not stop the
// others; a failure to write does, and is the only error.
func Run(ctx context.Context, grid *scenario.Grid, folder *results.Folder, options Options) (*Result, error) {
	s := &sweep{grid: grid, folder: folder, options: options}
	for range grid.Cells {
		s.summaries = append(s.summaries, make([]*results.Summary, len(grid.Seeds)))
	}
	err := s.runAll(ctx, s.jobs(engine.Virtual), options.Jobs)
	if err == nil {
		// Runs that shared the machine would make each other late.
		err = s.runAll(ctx, s.jobs(engine.Wall), 1)
	}
	result := tally(grid, s.summaries)
	return result, errors.Join(err,
		folder.Write("results.csv", results.CSV(result.rows())),
		folder.Write("sweep.json", results.JSON(result)))
}

// jobs goes seed by seed, so that an interrupted sweep leaves pairs.
func (s *sweep) jobs(clock engine.Clock) []Job {
	var jobs []Job
	for seed := range s.grid.Seeds {
		for i, cell := range s.grid.Cells {
			if cell.Clock == clock {
				jobs = append(jobs, Job{Cell: i, Seed: seed})
			}
		}
	}
	return jobs
}

func (s *sweep) runAll(ctx context.Context, jobs []Job, width int) error {
	shards := engine.AutoShards
	if width = min(width, len(jobs)); width > 1 {
		shards = engine.Shards(max(1, runtime.GOMAXPROCS(0)/width))
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(width, 1))
	for _, job := range jobs {
		if ctx.Err() != nil {
			break
		}
		group.Go(func() (err error) {
			if ctx.Err() == nil {
				s.summaries[job.Cell][job.Seed], err = s.runOne(ctx, job, shards)
				s.options.OnDone(job)
			}
			return err
		})
	}
	return group.Wait()
}

func (s *sweep) runOne(ctx context.Context, job Job, shards engine.Shards) (*results.Summary, error) {
	seed := s.grid.Seeds[job.Seed]
	resolved, err := s.grid.Cells[job.Cell].Resolve(seed)
	if err != nil {
		return nil, err
	}
	folder, err := s.folder.Sub(fmt.Sprintf("%s/seed-%d", cellFolder(s.grid, job.Cell), seed))
	if err != nil {
		return nil, err
	}
	run, err := runner.Prepare(ctx, resolved)
	if err != nil {
		return runner.Abandon(resolved, err, folder)
	}
	return run.Execute(ctx, folder, runner.Options{
		AutoShards: shards,
		OnProgress: func(progress engine.Progress, expected time.Duration) { s.options.OnProgress(job, progress, expected) },
	})
}

// cellFolder is unique by its number, whatever the values are.
func cellFolder(grid *scenario.Grid, cell int) string {
	var values string
	for _, value := range grid.Cells[cell].Values {
		values += " " + value.Value.String()
	}
	digits := len(strconv.Itoa(len(grid.Cells)))
	return path.Join("runs", fmt.Sprintf("%0*d-%s", digits, cell+1, results.Slug(values)))
}
