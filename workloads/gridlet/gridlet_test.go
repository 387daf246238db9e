package gridlet

import (
	"bytes"
	"fmt"
	"math"
	"os/exec"
	"strings"
	"testing"
	"time"

	"idlewild/workloads/gridlet/format"
	"idlewild/workloads/units"
)

func TestGridletsAddUpToALocalRun(t *testing.T) {
	shape := Shape{Gridlets: 6, PerGridlet: 4, Work: units.WorkSecond}
	for _, app := range []Application{Render(shape, 16), MonteCarlo(shape)} {
		var results []Result
		var work units.Work
		for _, input := range app.Split(1) {
			results, work = append(results, Run(app, input)), work+Cost(app, input)
		}
		merged, _ := app.Merge(results)
		local, _ := app.Local(1)
		other, _ := app.Local(2)
		if !bytes.Equal(merged, local) || bytes.Equal(merged, other) || math.Abs(work.Seconds()-6) > 1e-3 {
			t.Errorf("%s: the output is not that of variant 1 alone, or %v is not 6s", app.Extension(), work)
		}
	}
}

func TestTheHistogramIsThatOfFourUniformVariables(t *testing.T) {
	const draws = 2000 * batch
	table, _ := MonteCarlo(Shape{Gridlets: 1, PerGridlet: draws / batch}).Local(1)
	var belowOne float64
	for _, line := range strings.Split(string(table), "\n")[1:5] {
		var from, to, count float64
		if _, err := fmt.Sscanf(line, "%g,%g,%g", &from, &to, &count); err != nil {
			t.Fatal(err)
		}
		belowOne += count / draws
	}
	if want := 1.0 / 24; math.Abs(belowOne-want) > 4*math.Sqrt(want*(1-want)/draws) {
		t.Errorf("%v of the sums are below 1, want %v", belowOne, want)
	}
}

func TestPrograms(t *testing.T) {
	lines, err := format.Shipped("lines")
	if _, missing := exec.LookPath("tr"); missing != nil || err != nil {
		t.Skip(missing, err)
	}
	for _, c := range []struct {
		command []string
		limit   time.Duration
		want    string
	}{
		{[]string{"tr", "a-z", "A-Z"}, time.Minute, "H\nA\nB\n"},
		{[]string{"cp", "{input}", "{output}"}, time.Minute, "h\na\nb\n"},
		{[]string{"printf", `h\n%s\n`, "$HOME; *"}, time.Minute, "h\n$HOME; *\n$HOME; *\n"},
		{[]string{"sleep", "60"}, 20 * time.Millisecond, "on gridlet 1 of 2, sleep was stopped after 20ms"},
		{[]string{"cat", "absent"}, time.Minute, "cat failed (exit status 1)"},
		{[]string{"sh", "-c", `seq 30000 >&2; printf '50%%\rno codec\n' >&2; exit 1`}, time.Minute, `last words were "no codec"`},
		{[]string{"true", "{output}"}, time.Minute, "wrote no file output.txt"},
		{[]string{"true"}, time.Minute, "the output of gridlet 1: byte 0"},
		{[]string{"tr a-z A-Z"}, time.Minute, "cannot be started"},
	} {
		job := FileJob{Parts: [][]byte{[]byte("h\na\n"), []byte("h\nb\n")}, In: lines, Out: lines, Program: &Program{c.command, c.limit}}
		var got []byte
		if app, err := job.Record(t.Context()); err != nil {
			got = []byte(err.Error())
		} else {
			got, _ = app.Local(0)
		}
		if !strings.Contains(string(got), c.want) {
			t.Errorf("%q gave %q, want %q", c.command, got, c.want)
		}
	}
}
