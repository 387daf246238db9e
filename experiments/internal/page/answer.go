package page

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"idlewild/experiments/internal/report"
	"idlewild/experiments/internal/results"
	"idlewild/experiments/internal/sweep"
	"idlewild/experiments/kind"
)

// mostFindings keeps the opening short. The table has every comparison.
const mostFindings = 8

// comparison is a cell against its baseline, in its kind's first headline metric.
type comparison struct {
	// name and baseline are the values that set the two apart, and where holds those that they share.
	name, baseline, where string
	metric                kind.Metric
	// outcome is empty if the metric has no better direction.
	outcome sweep.Outcome
	// change is nil without a pair of runs, or if the baseline's mean is 0.
	change *sweep.Change
}

func (l *layout) comparisons() []comparison {
	var all []comparison
	for i, cell := range l.Cells {
		headline := l.Plan.Kinds[l.Plan.Cells[i].Kind].Headline
		if cell.Baseline == i || len(headline) == 0 {
			continue
		}
		c := comparison{
			name: l.name(i, []int{l.compared}), baseline: l.name(cell.Baseline, []int{l.compared}),
			where: l.name(i, l.without(l.compared)), metric: headline[0],
		}
		if cell.Verdict != nil {
			c.outcome = cell.Verdict.Outcome
		}
		if change, ok := cell.VersusBaseline[c.metric.Name]; ok {
			c.change = &change
		}
		all = append(all, c)
	}
	return all
}

func (c comparison) amount() string {
	if c.change == nil {
		return report.Label(c.metric) + " cannot be given relative to the baseline"
	}
	direction := "higher"
	if c.change.Change < 0 {
		direction = "lower"
	}
	return fmt.Sprintf("%s is %s %s", report.Label(c.metric), report.Quantity(math.Abs(c.change.Change), kind.Share), direction)
}

func (c comparison) headline() statement {
	switch c.outcome {
	case sweep.Better:
		return statement{good, fmt.Sprintf("%s beats %s: %s", c.name, c.baseline, c.amount())}
	case sweep.Worse:
		return statement{good, fmt.Sprintf("%s beats %s, whose %s", c.baseline, c.name, c.amount())}
	case sweep.Unclear:
		return statement{plain, fmt.Sprintf("No clear difference in %s between %s and %s", report.Label(c.metric), c.name, c.baseline)}
	case sweep.OneSeed:
		return statement{wary, "One seed names no winner"}
	case sweep.Incomplete:
		return statement{bad, "No verdict: some runs lack the " + report.Label(c.metric)}
	}
	return statement{plain, fmt.Sprintf("%s against %s: %s", c.name, c.baseline, c.amount())}
}

func (c comparison) finding() string {
	text := c.name + " against " + c.baseline
	if c.where != "" {
		text += ", with " + c.where
	}
	switch {
	case c.outcome == sweep.Incomplete:
		return text + ": no verdict, because not every seed has a completed run of both with the " + report.Label(c.metric) + "."
	case c.change == nil:
		return text + ": " + c.amount() + "."
	case c.change.CI95 == nil:
		return text + ": " + c.amount() + ", under one seed."
	}
	ci, zero := c.change.CI95, "includes"
	if ci[0] > 0 || ci[1] < 0 {
		zero = "excludes"
	}
	return fmt.Sprintf("%s: %s. The 95%% interval, %s to %s over %d paired seeds, %s zero.",
		text, c.amount(), report.SignedPercent(ci[0]), report.SignedPercent(ci[1]), c.change.Pairs, zero)
}

func (l *layout) answer() (statement, []string) {
	all := l.comparisons()
	var findings []string
	for _, c := range all[:min(len(all), mostFindings)] {
		findings = append(findings, c.finding())
	}
	if rest := len(all) - mostFindings; rest > 0 {
		findings = append(findings, "The table has "+report.Plural(rest, "more comparison")+".")
	}
	done, planned := l.completed()
	switch {
	case done < planned:
		return statement{bad, fmt.Sprintf("No verdict: %d of %s did not complete", planned-done, report.Plural(planned, "run"))}, findings
	case len(all) == 0:
		return l.loneAnswer(), nil
	case len(all) == 1:
		return all[0].headline(), findings
	}
	return jointAnswer(all), findings
}

func (l *layout) completed() (done, planned int) {
	for _, cell := range l.Cells {
		done += cell.Completed
	}
	return done, len(l.Cells) * len(l.Seeds)
}

func (l *layout) loneAnswer() statement {
	for _, metric := range l.declared.Headline {
		if estimate, ok := l.Cells[0].Metrics[metric.Name]; ok && len(l.Cells) == 1 {
			return statement{plain, capital(report.Label(metric)) + " is " + describe(estimate, metric.Unit)}
		}
	}
	return statement{plain, "All runs completed"}
}

func describe(e sweep.Estimate, unit kind.Unit) string {
	if e.CI95 == nil {
		return report.Quantity(e.Mean, unit) + " in one run"
	}
	return fmt.Sprintf("%s (95%% interval %s to %s, %d runs)",
		report.Quantity(e.Mean, unit), report.Quantity(e.CI95[0], unit), report.Quantity(e.CI95[1], unit), e.N)
}

// jointAnswer claims nothing about two cells that were not compared with each other.
func jointAnswer(all []comparison) statement {
	first, counts := all[0], map[sweep.Outcome]int{}
	onePair, oneGroup, best := true, true, -1
	for i, c := range all {
		counts[c.outcome]++
		onePair, oneGroup = onePair && c.name == first.name, oneGroup && c.where == first.where
		if c.outcome == sweep.Better && c.change != nil && (best < 0 || math.Abs(c.change.Change) > math.Abs(all[best].change.Change)) {
			best = i
		}
	}
	label := report.Label(first.metric)
	switch n := len(all); {
	case counts[sweep.Incomplete] > 0:
		return comparison{outcome: sweep.Incomplete, metric: first.metric}.headline()
	case counts[sweep.OneSeed] > 0:
		return comparison{outcome: sweep.OneSeed}.headline()
	case counts[""] == n:
		return statement{plain, fmt.Sprintf("%s in %d comparisons with %s", capital(label), n, first.baseline)}
	case counts[sweep.Unclear] == n:
		return statement{plain, fmt.Sprintf("No clear difference in %s from %s", label, first.baseline)}
	case oneGroup && best >= 0:
		return statement{good, fmt.Sprintf("%s gains most over %s: %s", all[best].name, first.baseline, all[best].amount())}
	case counts[sweep.Worse] == n && !onePair:
		return statement{good, fmt.Sprintf("%s has the best %s in all %d comparisons", first.baseline, label, n)}
	case onePair && counts[sweep.Worse] == 0:
		return statement{good, fmt.Sprintf("%s beats %s on %s in %d of %d settings%s",
			first.name, first.baseline, label, counts[sweep.Better], n, margins(all, sweep.Better))}
	case onePair && counts[sweep.Better] == 0:
		return statement{good, fmt.Sprintf("%s beats %s on %s in %d of %d settings%s",
			first.baseline, first.name, label, counts[sweep.Worse], n, margins(all, sweep.Worse))}
	}
	return statement{plain, fmt.Sprintf("%s against %s: %d better, %d worse, %d unclear",
		capital(label), first.baseline, counts[sweep.Better], counts[sweep.Worse], counts[sweep.Unclear])}
}

// margins gives the range of the changes that have an outcome.
func margins(all []comparison, outcome sweep.Outcome) string {
	sizes := newSpread()
	for _, c := range all {
		if c.outcome == outcome && c.change != nil {
			sizes.add(math.Abs(c.change.Change))
		}
	}
	if sizes.least > sizes.most {
		return ""
	}
	ends := []string{report.Quantity(sizes.least, kind.Share), report.Quantity(sizes.most, kind.Share)}
	return ", by " + strings.Join(slices.Compact(ends), " to ")
}

func checkBadges(runs []*results.Summary) []statement {
	broken, checks := map[string]bool{}, 0
	for _, run := range runs {
		for name, holds := range run.Checks {
			if checks++; !holds {
				broken[name] = true
			}
		}
	}
	switch {
	case len(broken) > 0:
		return []statement{{bad, "Checks failed: " + strings.Join(slices.Sorted(maps.Keys(broken)), ", ")}}
	case checks == 0:
		return []statement{{plain, "No checks were made"}}
	case slices.ContainsFunc(runs, func(run *results.Summary) bool { return len(run.Checks) == 0 && run.Status != results.Completed }):
		return []statement{{wary, "No check failed, but some runs made none"}}
	}
	return []statement{{good, "All checks passed"}}
}

func paceBadges(runs []*results.Summary) []statement {
	var badges []statement
	for _, run := range runs {
		switch keptUp := run.Host.KeptUp; {
		case keptUp == nil:
		case !*keptUp:
			return []statement{{wary, "Fell behind the wall clock"}}
		default:
			badges = []statement{{good, "Kept up with the wall clock"}}
		}
	}
	return badges
}

// troubles gives each failure and warning once. Labels name the runs, and may be nil.
func troubles(runs []*results.Summary, labels []string) []statement {
	var failures, warnings report.Remarks
	for i, run := range runs {
		label := ""
		if labels != nil {
			label = labels[i]
		}
		warnings.Add(label, slices.Concat(run.Warnings, run.Host.Warnings)...)
		if run.Failure != "" {
			failures.Add(label, run.Failure)
		}
	}
	var all []statement
	for _, line := range failures.Lines(mostFindings) {
		all = append(all, statement{bad, "Failure: " + line})
	}
	for _, line := range warnings.Lines(mostFindings) {
		all = append(all, statement{wary, "Warning: " + line})
	}
	return all
}
