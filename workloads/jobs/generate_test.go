package jobs_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"idlewild/workloads/dist"
	"idlewild/workloads/hosts"
	"idlewild/workloads/jobs"
	"idlewild/workloads/units"
)

type failer interface{ Fatal(...any) }

func build(t failer, c jobs.Config, duration time.Duration, population *hosts.Population) []jobs.Job {
	w, err := c.Build(duration, population, 1)
	if err != nil {
		t.Fatal(err)
	}
	return w.Jobs
}

func TestTable1(t *testing.T) {
	const days = 5
	for _, want := range []struct{ alpha, jobsADay, m, taskSeconds float64 }{
		{9, 10_555, 2.73, 44.7}, {7.86, 12_085, 5.417, 66.55}, {5, 18_998, 9.5, 127.5},
	} {
		c := jobs.DefaultConfig()
		if want.alpha != 7.86 {
			c.Gap, c.TaskMean = dist.Weibull(4.25, units.Seconds(want.alpha)), want.m
		}
		var count, tasks, seconds float64
		for _, job := range build(t, c, days*units.Day, nil) {
			count, tasks, seconds = count+1, tasks+float64(job.Tasks), seconds+job.Work.Seconds()
		}
		if math.Abs(count/days/want.jobsADay-1) > 0.005 || math.Abs(tasks/count-1.95) > 0.02 || math.Abs(seconds/tasks/want.taskSeconds-1) > 0.015 {
			t.Errorf("%+v: %v jobs a day of %v tasks of %v s", want, count/days, tasks/count, seconds/tasks)
		}
	}
}

func TestNeedsCanBeMetAndALongerRunOnlyAppends(t *testing.T) {
	machines := hosts.DefaultConfig()
	machines.Model = hosts.Volunteers
	population, err := machines.Build(50, 0, 1)
	if err != nil {
		t.Fatal(err)
	}
	all, free, matches := build(t, jobs.DefaultConfig(), units.Day, population), 0, 0
	for _, job := range all {
		before := matches
		for peer := range population.Len() {
			if job.Needs.MetBy(population.Of(peer)) {
				matches++
			}
		}
		if matches == before {
			t.Fatalf("no host meets %+v", job.Needs)
		}
		if job.Needs == (jobs.Needs{}) {
			free++
		}
	}
	if share := float64(free) / float64(len(all)); math.Abs(share-math.Pow(0.7, 5)) > 0.015 || matches > 40*len(all) {
		t.Errorf("%v of the jobs need nothing, and a job suits %d hosts", share, matches/len(all))
	}
	if first := build(t, jobs.DefaultConfig(), time.Hour, population); !slices.Equal(first, all[:len(first)]) || all[len(first)].At < time.Hour {
		t.Error("the first hour differs")
	}
}

func TestBadConfig(t *testing.T) {
	for name, spoil := range map[string]func(*jobs.Config){
		"no gap":   func(c *jobs.Config) { c.Gap = dist.Constant(time.Duration(0)) },
		"too many": func(c *jobs.Config) { c.Gap = dist.Constant(time.Microsecond) },
		"no work":  func(c *jobs.Config) { c.TaskMean, c.TaskSD = 0, 0 },
		"no file":  func(c *jobs.Config) { c.File = "absent.swf" },
	} {
		c := jobs.DefaultConfig()
		spoil(&c)
		if _, err := c.Build(units.Day, nil, 1); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}
