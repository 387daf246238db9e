package results

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"

	"idlewild/actors/engine"
)

// sample returns n values from nanoseconds to hours, sorted, and their histogram.
func sample(t *testing.T, n int) ([]int64, *hdrhistogram.Histogram) {
	t.Helper()
	rng, h := rand.New(rand.NewPCG(1, uint64(n))), hdrhistogram.New(1, 1<<58, 3)
	values := make([]int64, n)
	for i := range values {
		values[i] = int64(math.Exp(30 * rng.Float64()))
		if err := h.RecordValue(values[i]); err != nil {
			t.Fatal(err)
		}
	}
	slices.Sort(values)
	return values, h
}

func TestIntervalsAreReadBack(t *testing.T) {
	var (
		log     HistogramLog
		written []*hdrhistogram.Histogram
		out     bytes.Buffer
	)
	for i, n := range []int{0, 1, 100, 100_000} {
		_, h := sample(t, n)
		if n == 100 {
			coarse := hdrhistogram.New(1000, 1<<50, 2)
			coarse.Merge(h)
			h = coarse
		}
		written = append(written, h)
		log.Add(time.Duration(i)*time.Minute, time.Duration(i+1)*time.Minute, []engine.Histogram{{Name: "a, b", Values: h}})
	}
	if err := log.Write(&out); err != nil {
		t.Fatal(err)
	}
	reader := hdrhistogram.NewHistogramLogReader(&out)
	for i, want := range written {
		got, err := reader.NextIntervalHistogram()
		if err != nil {
			t.Fatal(err)
		}
		if got.Tag() != "a__b" || !got.Equals(want) || got.EndTimeMs() != int64(i+1)*60_000 {
			t.Errorf("interval %d: read %s with %d values until %d ms", i, got.Tag(), got.TotalCount(), got.EndTimeMs())
		}
	}
}

func TestSamplesMakeOneInterval(t *testing.T) {
	for _, samples := range [][]time.Duration{nil, {0, time.Second, time.Second, 20 * 365 * 24 * time.Hour}} {
		var (
			log HistogramLog
			out bytes.Buffer
		)
		log.AddSamples(time.Second, time.Minute, "response", samples)
		if err := log.Write(&out); err != nil {
			t.Fatal(err)
		}
		got, err := hdrhistogram.NewHistogramLogReader(&out).NextIntervalHistogram()
		if err != nil {
			t.Fatal(err)
		}
		if got.Tag() != "response" || got.TotalCount() != int64(len(samples)) || got.StartTimeMs() != 1000 || got.EndTimeMs() != 60_000 {
			t.Errorf("read %s with %d values from %d to %d ms", got.Tag(), got.TotalCount(), got.StartTimeMs(), got.EndTimeMs())
		}
		if median := ValueAt(got, 50); samples != nil && !got.ValuesAreEquivalent(median, int64(time.Second)) {
			t.Errorf("the median is %d ns", median)
		}
	}
}

func TestPercentilesAreThoseOfTheSortedSamples(t *testing.T) {
	near := func(got float64, want int64) bool { return math.Abs(got-float64(want)) <= 1e-3*float64(want) }
	for _, n := range []int{1, 2, 16, 101, 1000, 54_321} {
		values, h := sample(t, n)
		for _, permille := range []int{1, 500, 900, 990, 999, 1000} {
			want := values[(permille*n+999)/1000-1]
			if got := ValueAt(h, float64(permille)/10); !near(float64(got), want) {
				t.Errorf("%d per mille of %d: got %d, want %d", permille, n, got, want)
			}
		}
		curve := CurveOf(h)
		if !near(1e6*curve[0], values[0]) || n > 100 && !near(1e6*curve[2*CurveSteps], values[(99*n+99)/100-1]) {
			t.Errorf("the curve of %d is %v", n, curve)
		}
	}
}
