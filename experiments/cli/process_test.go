//go:build linux

package cli

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"idlewild/experiments/internal/results"
	"idlewild/experiments/internal/sweep"
)

func loadSweep(t *testing.T, path string) *sweep.Result {
	t.Helper()
	result, err := results.Read[sweep.Result](&results.Folder{Path: path}, "sweep.json")
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// processesIn counts those whose current folder is dir.
func processesIn(dir string) (n int) {
	links, _ := filepath.Glob("/proc/[0-9]*/cwd")
	for _, link := range links {
		if target, _ := os.Readlink(link); target == dir {
			n++
		}
	}
	return n
}

func TestAKilledSweepLeavesNoProcessAndNoLock(t *testing.T) {
	t.Parallel()
	const line = "sweep chore.yaml --set experiment.fault=hang"
	command := start(t, line, "hanging")
	dir, err := filepath.EvalSymlinks(command.Dir)
	if err != nil || processesIn(dir) < 2 {
		t.Fatalf("%d processes, %v", processesIn(dir), err)
	}
	rival := exec.CommandContext(t.Context(), "emulate", strings.Fields(line+" --out out")...)
	rival.Dir = dir
	if out, _ := rival.CombinedOutput(); rival.ProcessState.ExitCode() != exitInput || !strings.Contains(string(out), "in use by another process") {
		t.Errorf("a second sweep in the folder says %s", out)
	}
	if err := command.Process.Kill(); err != nil || command.Wait() == nil {
		t.Fatalf("not killed: %v", err)
	}
	for deadline := time.Now().Add(time.Minute); processesIn(dir) > 0; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("a run outlives its sweep")
		}
	}
	_, release, err := results.Hold(filepath.Join(dir, "out"), sweep.PlanFile)
	if err != nil {
		t.Fatal(err)
	}
	release()
}

func TestAKilledSweepEndsWithTheSameResults(t *testing.T) {
	if testing.Short() {
		t.Skip("is slow under the race detector")
	}
	t.Parallel()
	const line = "sweep phold --duration 1s --vary peers=20,30 --seeds 4 --jobs 1"
	command := start(t, line, "out/runs/*/seed-2/run.log")
	_ = command.Process.Kill() // It may have ended by now.
	_ = command.Wait()
	var both [2]*sweep.Result
	for i, out := range []string{"out", "whole"} {
		emulateIn(t, command.Dir, line+" --out "+out)
		both[i] = loadSweep(t, filepath.Join(command.Dir, out))
		for _, cell := range both[i].Cells {
			for _, run := range cell.Runs {
				run.Host = results.Host{}
			}
		}
	}
	if !reflect.DeepEqual(both[0], both[1]) || both[0].Status != results.Completed {
		t.Errorf("resumed: %+v\nwhole: %+v", both[0], both[1])
	}
}

func TestAnotherBuildIsRefused(t *testing.T) {
	t.Parallel()
	const line = "sweep phold --peers 5 --duration 1s --seeds 1 --out out"
	dir := t.TempDir()
	emulateIn(t, dir, line)
	folder := &results.Folder{Path: filepath.Join(dir, "out")}
	plan, err := results.Read[map[string]json.RawMessage](folder, sweep.PlanFile)
	if err != nil {
		t.Fatal(err)
	}
	(*plan)["build"] = json.RawMessage(`"older"`)
	if err := folder.Write(sweep.PlanFile, results.JSON(plan)); err != nil {
		t.Fatal(err)
	}
	again := exec.CommandContext(t.Context(), "emulate", strings.Fields(line)...)
	again.Dir = dir
	if out, _ := again.CombinedOutput(); again.ProcessState.ExitCode() != exitInput || !strings.Contains(string(out), "a different build, older,") {
		t.Errorf("got %s", out)
	}
}

// The sweep's own process sets up the large cell too, so an inherited peak would show.
func TestEachRunHasItsOwnPeakMemory(t *testing.T) {
	if testing.Short() {
		t.Skip("is slow under the race detector")
	}
	t.Parallel()
	dir := t.TempDir()
	emulateIn(t, dir, "sweep chore.yaml --vary experiment.holds=100MB,0B --seeds 1 --jobs 1 --out out")
	cells := loadSweep(t, filepath.Join(dir, "out")).Cells
	if large, small := cells[0].Runs[0].Host.PeakRSSBytes, cells[1].Runs[0].Host.PeakRSSBytes; small <= 0 || large-small < 50e6 {
		t.Errorf("the run that holds 100 MB peaks at %d, and the one after it at %d", large, small)
	}
}
