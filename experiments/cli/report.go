package cli

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"idlewild/experiments/internal/document"
	"idlewild/experiments/internal/page"
	"idlewild/experiments/internal/report"
	"idlewild/experiments/internal/results"
	"idlewild/experiments/internal/sweep"
)

func (a *app) reportCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "report DIR",
		Short: "Rebuild report.html and its SVG files from a result folder",
		Long: "Rebuild report.html and its SVG files from the folder of a run or a sweep. A sweep may be\n" +
			"under way or killed: the report shows the runs that it has.",
		Example: a.examples("report results/stealing-20260101-120000", "report results/mine/runs/2-v1/seed-3"),
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("give one DIR, the folder of a run or a sweep, not %d", len(args))
			}
			return nil
		},
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(_ *cobra.Command, args []string) error {
			folder := &results.Folder{Path: args[0]}
			if err := rebuild(folder); err != nil {
				return err
			}
			path := folder.At(results.PageFile).Path
			return a.print(results.JSON(map[string]string{"report": path}), "Report: "+report.OneLine(path)+"\n")
		},
	}
}

func rebuild(folder *results.Folder) (err error) {
	origin := document.Origin{Source: folder.Path}
	switch {
	case folder.Has(sweep.PlanFile):
		var result *sweep.Result
		if result, err = sweep.Load(folder); err == nil {
			err = page.Sweep(folder, result)
		}
	case folder.Has(results.SummaryFile):
		err = page.Run(folder, page.Saved)
	default:
		return origin.Errorf("", "name the folder that a run or a sweep wrote", "holds neither %s nor %s", results.SummaryFile, sweep.PlanFile)
	}
	if errors.Is(err, results.ErrUnreadable) || errors.Is(err, fs.ErrNotExist) {
		return origin.Errorf("", "restore the file, or run the scenario again", "%v", err)
	}
	return err
}
