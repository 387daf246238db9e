package units_test

import (
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"idlewild/workloads/setting"
	"idlewild/workloads/units"
)

func reads[T units.Quantity](t *testing.T, cases map[string]T) {
	t.Helper()
	for text, want := range cases {
		if got, err := units.Parse[T](text); err != nil || got != want {
			t.Errorf("Parse[%T](%q) = %v, %v; want %v", want, text, got, err, want)
		}
	}
}

func TestParse(t *testing.T) {
	reads(t, map[string]time.Duration{
		"50ms": 50 * time.Millisecond, "2.5h": 150 * time.Minute, "30d": 720 * time.Hour, "3min": 3 * time.Minute,
		"10m": 10 * time.Minute, "5.6e8s": 560_000_000 * time.Second, "1h30m": 90 * time.Minute, "0s": 0,
		"1h  30 min": 90 * time.Minute, "823\u00a0\u00b5s": 823 * time.Microsecond, ".5s": time.Second / 2,
		"10.86h": 39096 * time.Second, "36500d": units.Forever, "3000000000.000000001s": 3_000_000_000_000_000_001,
	})
	reads(t, map[string]units.Size{"50MB": 50_000_000, "4GiB": 4 << 30, "1.5kB": 1500, "40B": 40, "0.1KiB": 102})
	reads(t, map[string]units.Bandwidth{
		"25Mbps": 25e6, "1.1Gbps": 1.1e9, "100 Mbit": 1e8, "2MB/s": 16e6, "2Mb/s": 2e6, "unlimited": units.Unlimited,
	})
	reads(t, map[string]units.Rate{"0.4/s": 0.4, "3/min": 0.05, "36/h": 0.01})
	reads(t, map[string]units.Share{"0.3": 0.3, "30%": 0.3, "7 %": 0.07, "100%": 1, "1": 1, "0": 0, "1/4": 0.25})
	reads(t, map[string]units.Capacity{"1/3": 1. / 3, "2.5": 2.5, "010/08": 1.25})
	reads(t, map[string]units.Work{"2.24e10s": 22_400_000_000 * units.WorkSecond, "1ms": 1000})
	reads(t, map[string]float64{"0.64": 0.64, "1e-3": 0.001, "+2": 2})
}

func refuses[T units.Quantity](t *testing.T, cases map[string]string) {
	t.Helper()
	for text, cause := range cases {
		got, err := units.Parse[T](text)
		fault, ok := errors.AsType[*setting.Error](err)
		if !ok || fault.Remedy == "" || !strings.Contains(err.Error(), cause) {
			t.Errorf("Parse[%T](%q) = %v, %v; want a remedy and %q", got, text, got, err, cause)
		}
	}
}

func TestParseNamesTheCause(t *testing.T) {
	refuses[time.Duration](t, map[string]string{
		"50": "as in 50s", "0": "no unit", "": "empty", "-1s": "negative", "1,5s": "comma", "1h30": "no unit",
		"NaNs": "not a time", "inf": "not a time", "36501d": "100 years", "1e999s": "100 years", "1e99999s": "not a time",
		"3153600000.000000001s": "100 years", "0.1ns": "as 0", "5MB": "no unit of a time", "1s5s": "large to small",
		"1 000s": "not a time", "1.2.3s": "not a time", "1M": "no unit of a time", strings.Repeat("1", 999): "too long",
	})
	refuses[units.Size](t, map[string]string{"50Mb": "bits (b)", "50mb": "bits (b)", "50": "no unit", "1e19B": "above"})
	refuses[units.Bandwidth](t, map[string]string{"5MBps": "bytes (B)", "5MB": "bytes (B)", "1e999bps": "above"})
	refuses[units.Rate](t, map[string]string{"0.4": "as in 0.4/s", "1/3": "not a rate"})
	refuses[units.Share](t, map[string]string{"101%": "above 100%", "30": "30%", "-0.1": "negative", "3/2": "above"})
	refuses[units.Capacity](t, map[string]string{"1/0": "zero", "1s": "no unit of", "0x10": "not a capacity"})
	refuses[units.Work](t, map[string]string{"5.6e8": "no unit", "1e13s": "above"})
	refuses[float64](t, map[string]string{"NaN": "not a number", ".inf": "not a number", "1e-999": "as 0"})
}

func keeps[T units.Quantity](t *testing.T, texts ...string) {
	t.Helper()
	for _, text := range texts {
		v, err := units.Parse[T](text)
		if got := units.Format(v); err != nil || got != text {
			t.Errorf("%q is written as %q (%v)", text, got, err)
		}
	}
}

func TestFormatChoosesTheUnitThatPeopleWrite(t *testing.T) {
	keeps[time.Duration](t, "0s", "50ms", "2.5h", "30d", "10min", "90s", "1.5s", "800s", "10.86h", "1ns")
	keeps[units.Size](t, "0B", "40B", "50MB", "4GiB", "1.5kB")
	keeps[units.Bandwidth](t, "25Mbps", "1Gbps", "unlimited")
	keeps[units.Rate](t, "0.4/s", "3/min", "20/min", "1/h", "100/s")
	keeps[units.Share](t, "0%", "7%", "0.1%", "100%")
	keeps[units.Capacity](t, "1", "1/3", "1/7", "0.3", "2.5")
	keeps[units.Work](t, "16000s", "560000000s")
}

func roundTrips[T units.Quantity](t *rapid.T, v T) {
	if got, err := units.Parse[T](units.Format(v)); err != nil || got != v {
		t.Fatalf("%T %v is written as %q, which reads as %v, %v", v, v, units.Format(v), got, err)
	}
}

func TestFormatReadsBackExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.Int64Range(0, int64(units.Forever)).Draw(t, "n")
		x := rapid.Float64Range(0, math.MaxFloat64).Draw(t, "x")
		part := rapid.Float64Range(0, 1).Draw(t, "part")
		roundTrips(t, time.Duration(n))
		roundTrips(t, units.Work(n))
		roundTrips(t, units.Size(n/4))
		roundTrips(t, units.Share(part))
		for _, v := range []float64{x, part} {
			roundTrips(t, v)
			roundTrips(t, units.Bandwidth(v))
			roundTrips(t, units.Rate(v))
			roundTrips(t, units.Capacity(v))
		}
	})
}

func TestApprox(t *testing.T) {
	for _, c := range [][2]string{
		{units.Approx(3_700_000 * time.Second), "42.8d"},
		{units.Approx(20_149 * time.Microsecond), "20.1ms"},
		{units.Approx(999_900 * time.Microsecond), "1s"},
		{units.Approx(-90 * time.Second), "-1.5min"},
		{units.Approx(time.Duration(0)), "0s"},
		{units.Approx(units.Size(1 << 30)), "1.07GB"},
		{units.Approx(units.Share(0.97654)), "97.7%"},
		{units.Approx(units.Rate(0.05)), "3/min"},
		{units.Approx(1682.4), "1680"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func TestTextMarshalling(t *testing.T) {
	const text = `{"S":"50MB","B":"25Mbps","R":"3/min","P":"30%","C":"1/3","W":"2h"}`
	var all struct {
		S units.Size
		B units.Bandwidth
		R units.Rate
		P units.Share
		C units.Capacity
		W units.Work
	}
	if err := json.Unmarshal([]byte(text), &all); err != nil {
		t.Fatal(err)
	}
	if got, err := json.Marshal(all); err != nil || string(got) != text {
		t.Errorf("got %s, %v", got, err)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"1h30m", "5.6e8s", "1/3", "30%", "1.e1", "1_0s"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if d, err := units.Parse[time.Duration](text); err == nil && (d < 0 || d > units.Forever) {
			t.Errorf("%q is the time %v", text, d)
		}
		if s, err := units.Parse[units.Share](text); err == nil && (s < 0 || s > 1 || math.IsNaN(float64(s))) {
			t.Errorf("%q is the share %v", text, s)
		}
	})
}
