package cli

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"idlewild/actors/engine"
	"idlewild/experiments/internal/document"
	"idlewild/experiments/internal/report"
	"idlewild/experiments/internal/results"
	"idlewild/experiments/internal/runner"
	"idlewild/experiments/internal/scenario"
	"idlewild/experiments/internal/sweep"
	"idlewild/experiments/kind"
	"idlewild/workloads/random"
	"idlewild/workloads/units"
)

type sweepFlags struct {
	flags
	out  destination
	jobs int
}

func (a *app) sweepCommand() *cobra.Command {
	var given sweepFlags
	command := &cobra.Command{
		Use:   "sweep SCENARIO",
		Short: "Run every combination of settings under the same seeds, and compare them",
		Args:  oneScenario,
		RunE: func(command *cobra.Command, args []string) error {
			return a.sweep(command.Context(), args[0], &given)
		},
	}
	given.addSweep(command)
	command.Flags().IntVar(&given.jobs, "jobs", runtime.GOMAXPROCS(0), "carry out `N` runs at once on the virtual clock")
	given.addSettings(command)
	given.out.add(command)
	return command
}

func (a *app) sweep(ctx context.Context, name string, given *sweepFlags) error {
	if given.jobs < 1 {
		return document.Origin{Source: "--jobs " + strconv.Itoa(given.jobs)}.Errorf("", "give 1 or more", "would run nothing")
	}
	grid, err := given.grid(a.catalog, name)
	if err != nil {
		return err
	}
	if err := given.out.check(); err != nil {
		return err
	}
	forecasts, err := sweep.Forecast(ctx, grid)
	if err != nil && ctx.Err() == nil {
		return err
	}
	folder, err := given.out.claim(grid.Name)
	if err != nil {
		return err
	}
	a.console.warn(grid.Warnings)
	a.console.announce(realTime(grid, forecasts))
	result, err := sweep.Run(ctx, grid, folder, a.sweepOptions(grid, given.jobs))
	a.sayTroubles(grid, result)

	kinds := make([]kind.Kind, len(grid.Cells))
	for i, cell := range grid.Cells {
		kinds[i] = cell.Kind
	}
	text := report.Sweep(result, kinds) + whereKept(folder)
	if len(grid.Seeds) == 1 {
		words := slices.Concat([]string{invocation(a.program), "sweep", shellQuote(name)}, given.without("clock", "seeds"))
		text += "For error bars: " + strings.Join(words, " ") + " --clock virtual --seeds 10\n"
	}
	return a.conclude(results.JSON(result), text, folder, result.Status, err)
}

// realTime is the least that the grid's runs on the wall clock take together.
func realTime(grid *scenario.Grid, forecasts []runner.Forecast) time.Duration {
	var seconds float64
	for _, forecast := range forecasts {
		seconds += forecast.RealTime.Seconds() * float64(len(grid.Seeds))
	}
	return units.Seconds(seconds)
}

func (a *app) sweepOptions(grid *scenario.Grid, jobs int) sweep.Options {
	var done atomic.Int64
	count := func() string { return fmt.Sprintf("%d/%d runs done", done.Load(), len(grid.Cells)*len(grid.Seeds)) }
	return sweep.Options{
		Jobs: jobs,
		OnProgress: func(job sweep.Job, p engine.Progress, expected time.Duration) {
			a.console.progress(fmt.Sprintf("%s; %s: %s", count(), runLabel(grid, job.Cell, grid.Seeds[job.Seed]), describeProgress(p, expected)))
		},
		OnDone: func(sweep.Job) {
			done.Add(1)
			a.console.progress(count())
		},
	}
}

func runLabel(grid *scenario.Grid, cell int, seed random.Seed) string {
	return strings.TrimSpace(fmt.Sprintf("%s seed %d", grid.Cells[cell].Label(), seed))
}

// sayTroubles gives each warning and failure once, with the first run that had it.
func (a *app) sayTroubles(grid *scenario.Grid, result *sweep.Result) {
	var warnings, failures remarks
	var stack string
	for i, cell := range result.Cells {
		for _, run := range cell.Runs {
			label := runLabel(grid, i, run.Seed)
			warnings.add(label, slices.Concat(run.Warnings, run.Host.Warnings)...)
			if run.Failure != "" {
				failures.add(label, run.Failure)
				stack = cmp.Or(stack, run.Host.Stack)
			}
		}
	}
	const most = 10
	a.console.warn(warnings.lines(most))
	for _, failure := range failures.lines(most) {
		a.console.sayf("error: %s", failure)
	}
	a.console.sayf("%s", stack)
}
