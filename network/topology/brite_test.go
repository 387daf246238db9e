package topology

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"idlewild/workloads/textfile"
)

const javaFile = "testdata/java.brite"

// cppText has the oddities of the C++ generator: spaces, a NUL, and delays of -1 and 0.00.
const cppText = "Topology: ( 3 Nodes, 2 Edges )\nModel ( 3 ): 3 1000 100 1 1 1 0.15 0.2 1 10 1024\x00\n\n" +
	"Nodes: (3)\n0 1.00 2.00 1 1 0 AS_NODE \n1 600.58 2.00 2 2 1 AS_NODE \n2 600.58 3.00 1 1 2 AS_NODE \n\n" +
	"Edges: (2):\n0 0 1 599.584916 -1.00 10.00 0 1 E_AS U\n1 1 2 1.00 0.00 10.00 1 2 E_AS D\n"

func javaText(tb testing.TB) string { return fixture(tb, "java.brite") }

func parse(text string) (*Graph, []string, error) {
	s, err := readAs(formatBRITE, text)
	if err != nil {
		return nil, nil, err
	}
	return s.graph, s.warnings, nil
}

func TestJavaFileHoweverItIsSaved(t *testing.T) {
	want := &Graph{
		Nodes: []Node{{}, {X: 300}, {X: 300, Y: 400}, {X: 300, Y: 401}},
		Edges: []Edge{
			{From: 0, To: 1, Delay: 1e6, Bandwidth: 1e7}, {From: 1, To: 2, Delay: 1.5e6, Bandwidth: 1e7},
			{From: 2, To: 0, Delay: 7e6, Bandwidth: 2.5e6}, {From: 3, To: 2, Delay: 641, Bandwidth: 1e7},
		},
	}
	text := javaText(t)
	undirected := strings.ReplaceAll(text, "\tU", "")
	for name, saved := range map[string]string{
		"as it is":          text,
		"Windows":           "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"),
		"no last line end":  strings.TrimSpace(text),
		"no directions":     strings.TrimSpace(undirected),
		"no totals":         strings.SplitN(text, "\n", 2)[1],
		"titles":            "Topology of a campus\nNodes and edges\n\n" + text,
		"comments":          strings.ReplaceAll(text, "\n", " # note\n"),
		"lower case":        strings.ToLower(text),
		"blank rows, space": strings.ReplaceAll(text, "\n", " \t\n\n  "),
	} {
		if got, warnings, err := parse(saved); err != nil || len(warnings) > 0 || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, %q, %v", name, got, warnings, err)
		}
	}
}

func TestFileGivesShortestPaths(t *testing.T) {
	paths, _, err := Config{File: javaFile}.Build(t.Context(), 1)
	if err != nil {
		t.Fatal(err)
	}
	const want = 2_500_641 * time.Nanosecond
	if _, most := paths.Range(); paths.Delay(0, 3, nil) != want || most != want || paths.EndToEnd() {
		t.Errorf("the longest path takes %v, and the range ends at %v", paths.Delay(0, 3, nil), most)
	}
}

func TestCppFile(t *testing.T) {
	g, warnings, err := parse(cppText)
	if err != nil {
		t.Fatal(err)
	}
	if g.Edges[0].Delay != 2*time.Millisecond || g.Edges[1].Delay != 0 || len(warnings) != 3 {
		t.Errorf("got %v with the warnings %q", g.Edges, warnings)
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	for _, text := range []string{javaText(t), cppText, strings.ReplaceAll(javaText(t), "\tU", "")} {
		for n := range len(text) - 1 {
			_, _, err := parse(text[:n])
			fault, ok := errors.AsType[*textfile.Error](err)
			if !ok || fault.Line == 0 || n > len("Topology: (") && !strings.Contains(fault.Remedy, "truncated") {
				t.Errorf("a file that ends in %q gives %v", text[max(0, n-20):n], err)
			}
		}
	}
}

func TestFaultsNameLineAndCause(t *testing.T) {
	checkFaults(t, formatBRITE, javaText(t), map[string][]string{
		"4: this heading announces 4 nodes":      {"4 Nodes", "5 Nodes"},
		"11: the list ends after 4 of the 5":     {"4 Nodes", "5 Nodes", "Nodes: ( 4", "Nodes: ( 5"},
		"15: the file goes on after the 3 edges": {"4 Edges", "3 Edges", "Edges: ( 4", "Edges: ( 3"},
		"1: 20001 nodes are more than the limit": {"4 Nodes", "20001 Nodes"},
		"1: the header cannot be read":           {"4 Nodes", "-4 Nodes"},
		"6: node 10 is already on line 5":        {"\n11\t", "\n10\t"},
		"15: there is no node 14":                {"3\t15", "3\t14"},
		`13: the delay "1,5" has a comma`:        {"1.5", "1,5"},
		`13: the delay "NaN" is not a number`:    {"1.5", "NaN"},
		"13: the delay -2ms is not from":         {"1.5", "-2"},
		"13: the delay 30000ms is not from":      {"1.5", "3e4"},
		"13: this edge lacks a field":            {"1.5", ""},
		"13: this edge has 11 fields":            {"1.5", "1 5"},
	})
}

func FuzzBRITE(f *testing.F) { fuzzReader(f, formatBRITE, javaText(f), cppText) }
