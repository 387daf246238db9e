package dist_test

import (
	"math"
	"testing"

	"idlewild/workloads/dist"
	"idlewild/workloads/random"
)

func TestResidualHasTheMeanOfRenewalTheory(t *testing.T) {
	const draws = 60_000
	for _, d := range []dist.Of[float64]{
		dist.Constant(3.0), dist.Uniform(1.0, 9), dist.Exponential(2.0), dist.Weibull(0.64, 10.0),
		dist.Pareto(6, 2.0), dist.Normal(1.0, 2), dist.LogNormal(2.0, 0.5),
	} {
		stream := random.Seed(1).Stream("residual")
		var squares, residuals float64
		for i := range draws {
			squares += math.Pow(d.Quantile((float64(i)+0.5)/draws), 2)
			residuals += d.Residual(stream)
		}
		if got, want := residuals/draws, squares/draws/(2*d.Mean()); math.Abs(got/want-1) > 0.025 {
			t.Errorf("%v: the mean residual is %v, want %v", d.MarshalSetting(), got, want)
		}
	}
}

func TestFitWeibull(t *testing.T) {
	for _, want := range []float64{0.33, 1, 4.25} {
		sample := make([]float64, 5000)
		for i := range sample {
			sample[i] = dist.Weibull(want, 7.0).Quantile((float64(i) + 0.5) / 5000)
		}
		if shape, scale, ok := dist.FitWeibull(sample); !ok || math.Abs(shape/want-1) > 0.002 || math.Abs(scale/7-1) > 0.002 {
			t.Errorf("the shape %v and scale 7 are fitted as %v and %v", want, shape, scale)
		}
	}
	if _, _, ok := dist.FitWeibull([]float64{2, 2}); ok {
		t.Error("equal values have a fit")
	}
}

func TestExtent(t *testing.T) {
	if got := dist.ExtentOf([]float64{9, 1, 2, 4}); got != (dist.Extent{Min: 1, Median: 3, Max: 9}) {
		t.Errorf("got %+v", got)
	}
}
