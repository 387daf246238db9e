package results

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"

	"idlewild/actors/engine"
)

func TestOneOfManyRivalsGetsAFolder(t *testing.T) {
	for range 50 {
		path := filepath.Join(t.TempDir(), "out")
		var (
			winners atomic.Int32
			rivals  sync.WaitGroup
		)
		for range 8 {
			rivals.Go(func() {
				folder, err := Claim(path)
				if err == nil {
					winners.Add(1)
					err = folder.Write("summary.json", JSON(1))
				}
				if err != nil && !errors.Is(err, ErrOccupied) {
					t.Error(err)
				}
			})
		}
		rivals.Wait()
		if entries, _ := os.ReadDir(path); winners.Load() != 1 || len(entries) != 1 {
			t.Fatalf("%d winners left %v", winners.Load(), entries)
		}
	}
}

func TestFreshFoldersDifferWithinASecond(t *testing.T) {
	t.Chdir(t.TempDir())
	now := time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	for _, want := range []string{"results/a-b-20260102-030405", "results/a-b-20260102-030405-2"} {
		if folder, err := Fresh("../a b", now); err != nil || folder.Path != filepath.FromSlash(want) {
			t.Errorf("got %v, %v; want %s", folder, err, want)
		}
	}
}

func TestAFailedWriteLeavesNothing(t *testing.T) {
	folder := &Folder{Path: t.TempDir()}
	err := folder.Write("half", func(w io.Writer) error { return errors.Join(JSON(1)(w), io.ErrShortWrite) })
	if entries, _ := os.ReadDir(folder.Path); !errors.Is(err, io.ErrShortWrite) || len(entries) != 0 {
		t.Errorf("got %v, and the files %v", err, entries)
	}
}

func TestTextInCSVIsNoFormula(t *testing.T) {
	var out bytes.Buffer
	err := CSV([][]string{{"=1+1", " @SUM(A1)", "-2+3", "+x", "-2.5", "a,b", "a=b", ""}})(&out)
	if want := "'=1+1,' @SUM(A1),'-2+3,'+x,-2.5,\"a,b\",a=b,\n"; err != nil || out.String() != want {
		t.Errorf("got %q, %v; want %q", out.String(), err, want)
	}
}

func TestHistogramLogIsReadBack(t *testing.T) {
	values := hdrhistogram.New(1, int64(time.Hour), 3)
	for i := range int64(1000) {
		if err := values.RecordValue(i * i * 1000); err != nil {
			t.Fatal(err)
		}
	}
	var out bytes.Buffer
	if err := HistogramLog([]engine.Histogram{{Name: "a, b", Values: values}}, time.Second, time.Minute)(&out); err != nil {
		t.Fatal(err)
	}
	back, err := hdrhistogram.NewHistogramLogReader(&out).NextIntervalHistogram()
	if err != nil {
		t.Fatal(err)
	}
	if back.Tag() != "a__b" || back.TotalCount() != 1000 || back.ValueAtQuantile(99) != values.ValueAtQuantile(99) || back.EndTimeMs() != 60_000 {
		t.Errorf("read %s: %d values, p99 %d, until %d ms", back.Tag(), back.TotalCount(), back.ValueAtQuantile(99), back.EndTimeMs())
	}
}
