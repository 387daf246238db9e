package dist_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"idlewild/workloads/dist"
	"idlewild/workloads/random"
	"idlewild/workloads/setting"
	"idlewild/workloads/units"
)

const s = time.Second

// families holds closed forms, in seconds.
var families = map[string]struct {
	d                 dist.Of[time.Duration]
	min, median, mean float64
}{
	"constant":    {dist.Constant(3 * s), 3, 3, 3},
	"uniform":     {dist.Uniform(20*s, 40*s), 20, 30, 30},
	"exponential": {dist.Exponential(2 * s), 0, 2 * math.Ln2, 2},
	"weibull":     {dist.Weibull(0.5, 3*s), 0, 3 * math.Ln2 * math.Ln2, 6},
	"pareto":      {dist.Pareto(3, 2*s), 2, 2 * math.Cbrt(2), 3},
	"normal":      {dist.Normal(10*s, s), 0, 10, 10},
	"half-normal": {dist.Normal(0, s), 0, math.Sqrt2 * math.Erfinv(0.5), math.Sqrt(2 / math.Pi)},
	"lognormal":   {dist.LogNormal(2*s, 0.5), 0, 2, 2 * math.Exp(0.125)},
}

func TestDrawsMatchClosedForms(t *testing.T) {
	const draws = 100_000
	for name, f := range families {
		near := func(what string, got, want, tolerance float64) {
			if math.Abs(got-want) > tolerance*want {
				t.Errorf("%s: %s is %v, want %v", name, what, got, want)
			}
		}
		near("Min", f.d.Min().Seconds(), f.min, 0)
		near("Mean", f.d.Mean().Seconds(), f.mean, 1e-8)
		near("the median", f.d.Quantile(0.5).Seconds(), f.median, 1e-8)
		stream := random.Seed(1).Stream(name)
		sum, below := 0.0, 0.0
		for range draws {
			v := f.d.Draw(stream)
			if v < f.d.Min() || v > f.d.Quantile(1) {
				t.Fatalf("%s drew %v", name, v)
			}
			sum += v.Seconds()
			if v.Seconds() < f.median {
				below++
			}
		}
		near("the mean of draws", sum/draws, f.mean, 0.025)
		if !f.d.IsConstant() {
			near("the share below the median", below/draws, 0.5, 0.015)
		}
		if n := testing.AllocsPerRun(10, func() { f.d.Draw(stream) }); n > 0 {
			t.Errorf("%s allocates %v times a draw", name, n)
		}
	}
}

func TestConstantDrawsNothing(t *testing.T) {
	stream := random.Seed(1).Stream("")
	before := *stream
	if dist.Constant(units.Unlimited).Draw(stream) != units.Unlimited || dist.Uniform(s, s).Draw(stream) != s || *stream != before {
		t.Error("a constant changed its value or the stream")
	}
}

func TestUniformIntegersIncludeBothEnds(t *testing.T) {
	stream := random.Seed(1).Stream("")
	var counts [4]int
	for range 30_000 {
		counts[dist.Uniform[units.Size](1, 3).Draw(stream)]++
	}
	if counts[0] > 0 || min(counts[1], counts[2], counts[3]) < 9_700 {
		t.Errorf("counts are %v", counts)
	}
}

func TestHeavyTailsStopAtTheLimit(t *testing.T) {
	heavy := dist.Pareto(0.01, time.Hour)
	if heavy.Quantile(0.9) != units.Forever || heavy.Mean() != units.Forever {
		t.Errorf("quantile %v, mean %v", heavy.Quantile(0.9), heavy.Mean())
	}
	if got := dist.Exponential[units.Share](0.9).Quantile(0.99); got != 1 {
		t.Errorf("a share reached %v", got)
	}
}

func TestSettingsReadBackExactly(t *testing.T) {
	for name, f := range families {
		got := dist.Weibull(9, time.Hour)
		if err := got.UnmarshalSetting(f.d.MarshalSetting()); err != nil || got != f.d {
			t.Errorf("%s reads back as %v, %v", name, got, err)
		}
	}
}

func list(texts ...string) (v setting.Value) {
	for _, text := range texts {
		v.Items = append(v.Items, setting.Value{Text: text})
	}
	return v
}

func mapping(pairs ...string) (v setting.Value) {
	for i := 0; i < len(pairs); i += 2 {
		v.Fields = append(v.Fields, setting.Field{Key: pairs[i], Value: setting.Value{Text: pairs[i+1]}})
	}
	return v
}

func TestWrittenForm(t *testing.T) {
	var got dist.Of[time.Duration]
	err := got.UnmarshalSetting(setting.Mapping("weibull", mapping("scale", "10.86h", "shape", "0.64")))
	if err != nil || got != dist.Weibull(0.64, 39096*s) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestBadSettings(t *testing.T) {
	for want, v := range map[string]setting.Value{
		`"5" has no unit`:            {Text: "5"},
		"neither a plain value":      list("1Mbps", "2Mbps"),
		`"gauss" is no distribution`: mapping("gauss", "1Mbps"),
		`"" is no distribution`:      mapping("", "1Mbps"),
		"exponential: it is 0":       mapping("exponential", "0bps"),
		"list of two":                setting.Mapping("uniform", list("1", "5Mbps", "2Mbps")),
		"lower end first":            setting.Mapping("uniform", list("2Mbps", "1Mbps")),
		"cannot reach unlimited":     setting.Mapping("uniform", list("2Mbps", "unlimited")),
		`"scale" is missing`:         setting.Mapping("weibull", mapping("shape", "1")),
		"weibull.shape: it is 0":     setting.Mapping("weibull", mapping("shape", "0", "scale", "1Mbps")),
		"normal.sigma: this key":     setting.Mapping("normal", mapping("mean", "1Mbps", "sigma", "1Mbps")),
	} {
		d := dist.Constant[units.Bandwidth](7)
		if err := d.UnmarshalSetting(v); err == nil || !strings.Contains(err.Error(), want) || d.Mean() != 7 {
			t.Errorf("got %v and the value %v, want %q and no change", err, d, want)
		}
	}
}

func BenchmarkDraw(b *testing.B) {
	for _, name := range []string{"constant", "uniform", "exponential"} {
		b.Run(name, func(b *testing.B) {
			d, stream := families[name].d, random.Seed(1).Stream("")
			for b.Loop() {
				d.Draw(stream)
			}
		})
	}
}
