package cli

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/spf13/cobra"

	"idlewild/actors/engine"
	"idlewild/experiments/internal/report"
	"idlewild/experiments/internal/results"
	"idlewild/experiments/internal/runner"
	"idlewild/experiments/internal/scenario"
)

func (a *app) runCommand() *cobra.Command {
	var (
		given flags
		out   destination
	)
	command := &cobra.Command{
		Use:   "run SCENARIO",
		Short: "Carry out one run",
		Long:  "Carry out one run. Of a scenario with a sweep section, that is its base settings.",
		Args:  oneScenario,
		RunE: func(command *cobra.Command, args []string) error {
			s, err := given.resolve(a.catalog, args[0])
			if err != nil {
				return err
			}
			return a.run(command.Context(), s, &out)
		},
	}
	given.addSettings(command)
	out.add(command)
	return command
}

func (a *app) run(ctx context.Context, s *scenario.Scenario, out *destination) error {
	if err := out.check(); err != nil {
		return err
	}
	run, cause := runner.Prepare(ctx, s)
	if isInputError(cause) {
		return cause
	}
	folder, err := out.claim(s.Name)
	if err != nil {
		return err
	}
	var summary *results.Summary
	if cause != nil {
		summary, err = runner.Abandon(s, cause, folder)
	} else {
		a.console.announce(run.Forecast().RealTime)
		summary, err = run.Execute(ctx, folder, runner.Options{
			OnProgress: func(p engine.Progress, expected time.Duration) { a.console.progress(describeProgress(p, expected)) },
		})
	}
	if summary == nil {
		return err
	}
	a.console.warn(summary.Warnings)
	a.console.warn(summary.Host.Warnings)
	if summary.Failure != "" {
		a.console.sayf("error: %s\n%s", summary.Failure, summary.Host.Stack)
	}
	return a.conclude(results.JSON(summary), report.Run(summary, s.Kind)+whereKept(folder), folder, summary.Status, err)
}

func whereKept(folder *results.Folder) string {
	return "\nResults: " + report.OneLine(folder.Path) + "\n"
}

// conclude prints the results even if they could not all be kept.
func (a *app) conclude(document func(io.Writer) error, text string, folder *results.Folder, status results.Status, keepErr error) error {
	if a.json {
		a.console.sayf("Results: %s", folder.Path)
	}
	if err := errors.Join(keepErr, a.print(document, text)); err != nil {
		return err
	}
	return endingOf(status)
}
