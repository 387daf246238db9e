//go:build unix

package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// start returns once a file that matches ready shows that the process is under way.
func start(t *testing.T, args, ready string) *exec.Cmd {
	t.Helper()
	command := exec.CommandContext(t.Context(), "emulate", strings.Fields(args+" --out out")...)
	command.Dir, command.Env = t.TempDir(), append(os.Environ(), "GORACE="+quickExit)
	if err := os.WriteFile(filepath.Join(command.Dir, "chore.yaml"), []byte("experiment: {kind: chore}"), 0o644); err != nil {
		t.Fatal(err)
	}
	command.Stderr = &strings.Builder{}
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if found, _ := filepath.Glob(filepath.Join(command.Dir, ready)); found != nil {
			return command
		}
	}
	t.Fatalf("%s never appeared", ready)
	return nil
}

// None of these would end by itself within the test's time.
func TestASignalLeavesInterruptedResults(t *testing.T) {
	const endless = " phold --peers 50 --duration 30d"
	for name, c := range map[string]struct {
		args, ready, result string
		signal              os.Signal
	}{
		"wall clock":    {"run" + endless + " --clock wall", "out/run.log", "summary.json", os.Interrupt},
		"virtual clock": {"run" + endless, "out/run.log", "summary.json", syscall.SIGTERM},
		"sweep":         {"sweep" + endless, "out/runs/*/seed-1/run.log", "sweep.json", os.Interrupt},
		"set-up":        {"run chore.yaml --set experiment.fault=setup-hang", "hanging", "summary.json", os.Interrupt},
		"sweep set-up":  {"sweep chore.yaml --set experiment.fault=setup-hang", "hanging", "sweep.json", os.Interrupt},
		"stuck sweep":   {"sweep chore.yaml --set experiment.fault=hang", "hanging", "sweep.json", os.Interrupt},
		"stuck peer":    {"run chore.yaml --set experiment.fault=hang", "hanging", "summary.json", os.Interrupt},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			command := start(t, c.args, c.ready)
			if err := command.Process.Signal(c.signal); err != nil {
				t.Fatal(err)
			}
			if err := command.Wait(); command.ProcessState.ExitCode() != exitInterrupted {
				t.Errorf("ended with %v", err)
			}
			announced := strings.Contains(fmt.Sprint(command.Stderr), "at least 30d of real time")
			if announced != strings.Contains(c.args, "wall") {
				t.Errorf("stderr is %q", command.Stderr)
			}
			text, err := os.ReadFile(filepath.Join(command.Dir, "out", c.result))
			if err != nil {
				t.Fatal(err)
			}
			var result struct{ Status string }
			if err := json.Unmarshal(text, &result); err != nil || result.Status != "interrupted" {
				t.Errorf("%v in\n%s", err, text)
			}
		})
	}
}

func TestASecondSignalKills(t *testing.T) {
	command := start(t, "run chore.yaml --set experiment.fault=hang", "hanging")
	go func() {
		for command.Process.Signal(syscall.SIGTERM) == nil {
			time.Sleep(20 * time.Millisecond)
		}
	}()
	if err := command.Wait(); command.ProcessState.Exited() {
		t.Errorf("ended with %v, and not by the signal", err)
	}
}
