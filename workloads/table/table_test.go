package table_test

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"idlewild/workloads/internal/filetest"
	"idlewild/workloads/table"
)

func open(text string) *table.Reader { return table.Head([]byte(text), "#") }

func cellsOf(r *table.Reader) (rows [][]string) {
	for r.Next() {
		rows = append(rows, slices.Clone(r.Cells()))
	}
	return rows
}

// sizes reads the column "size" of a table that also has the column "name".
func sizes(text string) ([]float64, *table.Reader, error) {
	r := open(text)
	name := &table.Column{Names: []string{"name"}, Required: true}
	size := &table.Column{Names: []string{"size", "nbytes:kb"}, Units: table.Bytes("b"), Required: true}
	if found, err := r.Header(name, size); err != nil {
		return nil, r, err
	} else if !found {
		return nil, r, r.ErrorAt(0, "add one", "no header")
	}
	var values []float64
	for r.Next() {
		value, _, err := r.Quantity(size)
		if err != nil {
			return nil, r, err
		}
		values = append(values, value)
	}
	return values, r, r.Err()
}

func TestDialects(t *testing.T) {
	for text, want := range map[string][][]string{
		"1,5 2,5\n3 4,5\n":                      {{"1,5", "2,5"}, {"3", "4,5"}},
		"1, 5\n2, 5\n":                          {{"1", "5"}, {"2", "5"}},
		"os,n\nWindows 7,4\nWindows 8,2\n":      {{"os", "n"}, {"Windows 7", "4"}, {"Windows 8", "2"}},
		",a,b,\na,0,1,\n":                       {{"", "a", "b"}, {"a", "0", "1"}},
		"\ta\tb\na\t0\t1\n":                     {{"", "a", "b"}, {"a", "0", "1"}},
		"\t1\t2\n3\t\t4\n5\t6\t\n":              {{"", "1", "2"}, {"3", "", "4"}, {"5", "6"}},
		"a b c\n 1\t \t\t2\t3\n 4\t \t\t5\t6\n": {{"a", "b", "c"}, {"1", "2", "3"}, {"4", "5", "6"}},
		"a\t1\t 5 6\nb\t0\n":                    {{"a", "1", "5", "6"}, {"b", "0"}},
		"a\tb\tc\n1\t2\t3\n4\t\t6\n":            {{"a", "b", "c"}, {"1", "2", "3"}, {"4", "", "6"}},
		"sep=;\n# note\n#N/A;1\n":               {{"#N/A", "1"}},
		"a,\"x,\"\"y\"\"\nz\"\nb,5\" disk\n":    {{"a", "x,\"y\"\nz"}, {"b", `5" disk`}},
	} {
		if r := open(text); !reflect.DeepEqual(cellsOf(r), want) || r.Err() != nil {
			t.Errorf("%q gives %q, %v", text, cellsOf(open(text)), r.Err())
		}
	}
}

func TestNumbersAndUnits(t *testing.T) {
	for text, want := range map[string][]float64{
		"name;size\na;1,234\nb;1.000.000\n":            {1.234, 1e6},
		"name,size\na,1.234\nb,\"1,234.5\"\n":          {1.234, 1234.5},
		"name;size\na;1\u00a0234,5\nb;\u22121e3\n":     {1234.5, -1000},
		"Size (KiB),NAME\n2,a\n3 MB,b\n":               {2048, 3e6},
		"# name n_bytes\na 2\n":                        {2000},
		"#,name,size_gb\n1,a,2\n":                      {2e9},
		"name,size\n128.112.139.102,1.234\n":           {1.234},
		"name,size\na,1\nname,size\nb,2\n":             {1, 2},
		"name,size,sizeable\na,1,\n":                   {1},
		"Name, size\nname,size,more\na,1,2\nb,3,4\n\n": {1, 3},
	} {
		if got, _, err := sizes(text); !slices.Equal(got, want) {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
}

func TestFaultsNameTheirLineAndCause(t *testing.T) {
	for rows, want := range map[string]string{
		"a,1\nb\n":           "has 1 cells, but the header has 2",
		"a,1\nb,2,5\n":       "has 3 cells",
		"a,1\nb,\n":          `column "size" is empty`,
		"a,1\nb,NaN\n":       "not a number",
		"a,1\nb,0x10\n":      "not a number",
		"a,1\nb,2 ells\n":    "no known unit",
		"a,1\nb,\"1,234\"\n": "decimals or thousands",
		"a,\"0,5\"\nb,1.234": "decimals or thousands",
		"a,1\nb,\"2\n":       "never closed",
		"a,1\nTotal,1\n":     "is a total",
		"a,1\nSum:,1\n":      "is a total",
		"a,1\nb,\x01\n":      "binary data",
	} {
		_, _, err := sizes("name,size\n" + rows)
		filetest.Refused(t, err, 3, want)
	}
	_, _, err := sizes("name,size,SIZE\n")
	filetest.Refused(t, err, 1, "mean the same")
	_, _, err = sizes("name\tsize\n" + strings.Repeat("a\t3.600\n", 70) + "b\t12,5\n")
	filetest.Refused(t, err, 72, "on line 2 could mark decimals or thousands")
	_, _, err = sizes("name,size (ells)\n")
	filetest.Refused(t, err, 1, "no known unit")
}

func TestOnlyAUsedValueAtAnOpenEndIsDoubted(t *testing.T) {
	for text, want := range map[string]int{"name,size\na,12": 1, "name,size\na,12\n": 0, "size,name\n12,a": 0, "name,size\na,12,": 0} {
		if _, r, err := sizes(text); err != nil || len(r.Warnings()) != want {
			t.Errorf("%q gives %q, %v", text, r.Warnings(), err)
		}
	}
}

func TestMoments(t *testing.T) {
	moments := func(cells ...string) (seconds float64, err error) {
		r, column := open("at;n\n"+strings.Join(cells, ";1\n")+";1\n"), &table.Column{Names: []string{"at"}, Units: table.Seconds(), Required: true}
		for _, err = r.Header(column); err == nil && r.Next(); {
			seconds, err = r.Moment(column)
		}
		return seconds, cmp.Or(err, r.Err())
	}
	for cell, want := range map[string]float64{
		"90": 90, "1,5 h": 5400, "1:30:00": 5400, "1970-01-02": 86400, "1970/1/2 00:01": 86460,
		"1970-01-02T01:00:00.5+01:00": 86400.5, "1970-01-02 00:00:01 UTC": 86401,
		"02.01.1970": 86400, "2 Jan 1970 00:00:02": 86402,
	} {
		if got, err := moments(cell); got != want {
			t.Errorf("%q gives %v, %v", cell, got, err)
		}
	}
	_, err := moments("01/02/2024 10:00")
	filetest.Refused(t, err, 2, "year first")
	_, err = moments("1700000000000")
	filetest.Refused(t, err, 2, "milliseconds")
	_, err = moments("45304", "45304.0417")
	filetest.Refused(t, err, 0, "spreadsheet")
	_, err = moments("5", "2024-01-02")
	filetest.Refused(t, err, 3, "mixes")
}

func TestEveryWayOfSavingGivesTheSameValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var rows [][]string
		var want []float64
		for i, quarters := range rapid.SliceOfN(rapid.IntRange(-1e6, 1e6), 1, 100).Draw(t, "values") {
			want = append(want, float64(quarters)/4)
			rows = append(rows, []string{fmt.Sprint("h", i), fmt.Sprintf("%.2f", want[i])})
		}
		text := filetest.Table(t, []string{"name", "size"}, rows)
		if got, _, err := sizes(text); !slices.Equal(got, want) {
			t.Fatalf("%q gives %v, %v", text, got, err)
		}
	})
}

func FuzzReader(f *testing.F) {
	f.Add("Title\nname;size (kB)\n\"a\nb\";1.234,5;\n")
	f.Add("# name size\na\t\t1e3\n")
	f.Fuzz(func(t *testing.T, text string) {
		_, _, err := sizes(text)
		filetest.Explained(t, err)
	})
}

func TestLinesWithoutDataEnd(t *testing.T) {
	const most = 1 << 21
	r := open("1,2\n" + strings.Repeat("\n", most+9) + "3,4\n")
	cellsOf(r)
	filetest.Refused(t, r.Err(), most+3, "hold no data")
}
