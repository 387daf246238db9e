package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// asCommand makes the test binary the emulate command.
const asCommand = "EMULATE_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	os.Exit(m.Run())
}

type summary struct {
	Status, Digest string
	Metrics        map[string]float64
	Checks         map[string]bool
}

type sweep struct {
	Cells []struct{ Runs []summary }
}

// newCommand splits line at spaces. A tab stands for a space within an argument.
func newCommand(t *testing.T, line string, env ...string) *exec.Cmd {
	args := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' })
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], "\t", " ")
	}
	command := exec.CommandContext(t.Context(), os.Args[0], args...)
	command.Env = append(os.Environ(), append(env, asCommand+"=1", "GORACE=atexit_sleep_ms=0")...)
	return command
}

// emulate runs a command line, which must succeed, and returns its JSON.
func emulate[T summary | sweep](t *testing.T, line string) (result T) {
	t.Helper()
	command := newCommand(t, line+" --json --out "+filepath.Join(t.TempDir(), "out"))
	var stderr strings.Builder
	command.Stderr = &stderr
	out, err := command.Output()
	if err == nil {
		err = json.Unmarshal(out, &result)
	}
	if err != nil {
		t.Fatalf("emulate %s: %v\n%s", line, err, &stderr)
	}
	return result
}

func (s sweep) runs() (all []summary) {
	for _, cell := range s.Cells {
		all = slices.Concat(all, cell.Runs)
	}
	return all
}
