package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const version1 = "testdata/v1"

// leaves returns the plain values of a JSON document by their paths.
func leaves(t *testing.T, document string) map[string]any {
	var root any
	if err := json.Unmarshal([]byte(document), &root); err != nil {
		t.Fatal(err)
	}
	found := map[string]any{}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, inner := range value {
				walk(path+"/"+key, inner)
			}
		case []any:
			for i, inner := range value {
				walk(fmt.Sprint(path, "/", i), inner)
			}
		default:
			found[path] = value
		}
	}
	walk("", root)
	return found
}

// stored returns a copy of a folder of version 1.
func stored(t *testing.T, name string) string {
	dir := filepath.Join(t.TempDir(), name)
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(version1, name))); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestFoldersOfVersion1GiveTheirReports(t *testing.T) {
	for name, efficiency := range map[string]string{"run": "92.8%", "sweep": "87.8%"} {
		dir := stored(t, name)
		output(t, newCommand(t, "report "+dir))
		page := read(t, filepath.Join(dir, "report.html"))
		for _, want := range []string{"with most sorts of setting", efficiency, "useful work", "lookup latency", "<svg"} {
			if !strings.Contains(page, want) {
				t.Errorf("the %s's report lacks %q", name, want)
			}
		}
	}
}

// A merge reads every run's summary, and works the statistics out again.
func TestASweepOfVersion1IsReadWhole(t *testing.T) {
	merged := filepath.Join(t.TempDir(), "merged")
	output(t, newCommand(t, "report "+stored(t, "sweep")+" --out "+merged))
	now := leaves(t, read(t, filepath.Join(merged, "sweep.json")))
	for path, want := range leaves(t, read(t, filepath.Join(version1, "sweep/sweep.json"))) {
		if got, ok := now[path]; !ok || !nearly(got, want) {
			t.Fatalf("%s is %v, and was %v", path, got, want)
		}
	}
}

// nearly allows for processors that round a sum of products differently.
func nearly(got, want any) bool {
	a, _ := got.(float64)
	b, isNumber := want.(float64)
	return got == want || isNumber && (a-b)*(a-b) <= 1e-18*b*b
}

func TestScenariosOfVersion1StillRunAndGiveTheirFields(t *testing.T) {
	resolved, err := fs.Glob(os.DirFS(version1), "sweep/runs/*/*/scenario.yaml")
	if err != nil || len(resolved) != 4 {
		t.Fatalf("found %v: %v", resolved, err)
	}
	for _, file := range resolved {
		output(t, newCommand(t, "check "+filepath.Join(version1, file)))
	}
	for command, files := range map[string][2]string{"run": {"run/scenario.yaml", "run/summary.json"}, "sweep": {"scenario.yaml", "sweep/sweep.json"}} {
		out := output(t, newCommand(t, fmt.Sprintf("%s %s --json --out %s", command, filepath.Join(version1, files[0]), filepath.Join(t.TempDir(), "out"))))
		now := fields(leaves(t, string(out)))
		for field := range fields(leaves(t, read(t, filepath.Join(version1, files[1])))) {
			if !now[field] {
				t.Errorf("a %s no longer gives %s", command, field)
			}
		}
	}
}

func TestEveryKindOfVersion1KeepsItsKeysAndFields(t *testing.T) {
	for line := range strings.Lines(read(t, filepath.Join(version1, "kinds/fields.txt"))) {
		words := strings.Fields(line)
		file := filepath.Join(version1, "kinds", words[0]+".yaml")
		now := leaves(t, string(output(t, newCommand(t, "run "+file+" --json --out "+filepath.Join(t.TempDir(), "out")))))
		for _, field := range words[1:] {
			if now["/"+field] == nil && now["/"+field+"/count"] == nil {
				t.Errorf("%s no longer gives %s", words[0], field)
			}
		}
	}
}

// fields drops the indices from paths, and the paths whose presence depends on what happened.
func fields(values map[string]any) map[string]bool {
	index, happenstance := regexp.MustCompile(`/[0-9]+`), regexp.MustCompile(`warnings|recovery_s|/versus_baseline/.*_|peak_rss`)
	found := map[string]bool{}
	for path := range maps.Keys(values) {
		if !happenstance.MatchString(path) {
			found[index.ReplaceAllString(path, "")] = true
		}
	}
	return found
}

func TestCommandsKeepTheirFlags(t *testing.T) {
	for line := range strings.Lines(read(t, "testdata/commands.txt")) {
		words := strings.Fields(line)
		help := string(output(t, newCommand(t, words[0]+" --help")))
		if !strings.Contains(help, "Usage:\n  "+filepath.Base(os.Args[0])+" "+words[0]) {
			t.Errorf("the command %s is gone", words[0])
		}
		listed := map[string]bool{"--help": true}
		for _, flag := range words[1:] {
			listed[flag] = true
		}
		for _, match := range regexp.MustCompile(`(?m)^  (?:-., |    )(--[\w-]+)`).FindAllStringSubmatch(help, -1) {
			if !listed[match[1]] {
				t.Errorf("%s has the new flag %s; promise it in testdata/commands.txt", words[0], match[1])
			}
			delete(listed, match[1])
		}
		for flag := range listed {
			t.Errorf("%s has lost the flag %s", words[0], flag)
		}
	}
}
