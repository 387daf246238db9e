package cli

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"idlewild/experiments/internal/results"
)

// emulateIn runs a command line, which must succeed, in a folder that it gives a chore.yaml.
func emulateIn(t *testing.T, dir, line string, more ...string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, "chore.yaml"), []byte("experiment: {kind: chore}"), 0o644); err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), "emulate", append(strings.Fields(line), more...)...)
	command.Dir, command.Env = dir, append(os.Environ(), "GORACE="+quickExit)
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("emulate %s: %v\n%s", line, err, out)
	}
}

// require skips a test whose tool is missing, except in CI, which must not pass without it.
func require(t *testing.T, tool string, err error) {
	t.Helper()
	switch {
	case testing.Short():
		t.Skip("the race detector cannot look into " + tool)
	case err != nil && os.Getenv("CI") != "":
		t.Fatalf("CI needs %s: %v", tool, err)
	case err != nil:
		t.Skipf("no %s: %v", tool, err)
	}
}

func TestTheJavaReaderAgreesWithTheSummary(t *testing.T) {
	t.Parallel()
	const jar = "/usr/share/java/hdrhistogram.jar"
	_, err := os.Stat(jar)
	require(t, "libhdrhistogram-java", err)
	_, err = exec.LookPath("javac")
	require(t, "a JDK", err)

	dir := t.TempDir()
	emulateIn(t, dir, "run phold --peers 37 --duration 3s --shards 2 --set network.uplink=20kbps --out out")
	folder := &results.Folder{Path: filepath.Join(dir, "out")}
	summary, err := results.Read[results.Summary](folder, results.SummaryFile)
	if err != nil {
		t.Fatal(err)
	}
	out, err := exec.CommandContext(t.Context(), "java", "-cp", jar, "testdata/ReadLog.java", folder.At(results.HistogramFile).Path).Output()
	if err != nil || strings.Count(string(out), "\n") != len(summary.Histograms) {
		t.Fatalf("java: %v\n%s", err, out)
	}
	for line := range strings.Lines(string(out)) {
		var (
			tag              string
			intervals, count int64
			from, to         float64
			ns               [5]float64
		)
		if _, err := fmt.Sscan(line, &tag, &intervals, &from, &to, &count, &ns[0], &ns[1], &ns[2], &ns[3], &ns[4]); err != nil {
			t.Fatalf("%v in %s", err, line)
		}
		h := summary.Histograms[tag]
		if intervals < 10 || from != 200 || math.Abs(to-3000) > 1 || count != h.Count {
			t.Errorf("Java reads %s, and the summary has %+v", line, h)
		}
		for i, want := range []float64{h.P50, h.P90, h.P99, h.P999, h.Max} {
			// The summary cuts a bucket's upper edge to the exact maximum.
			if got := min(ns[i]/1e6, h.Max); got != want {
				t.Errorf("%s: Java's percentile %d is %v, and the summary's %v", tag, i, got, want)
			}
		}
		if math.Abs(ns[4]/1e6-h.Max) > 1e-3*h.Max {
			t.Errorf("%s: Java's maximum is %v ns, and the summary's %v ms", tag, ns[4], h.Max)
		}
	}
}
