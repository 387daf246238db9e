package engine

import (
	"cmp"
	"slices"
	"time"

	"idlewild/actors/internal/meter"
	"idlewild/actors/internal/node"
)

// intervals is about how many intervals a run has. Closing one stops the peers for some milliseconds.
const intervals = 25

// histograms moves what the stations have recorded into intervals, and those into the run's totals.
type histograms struct {
	cluster *cluster
	spec    *Spec
	// keys is ordered by name; interval and total go with it.
	keys            []meter.Key
	interval, total []*meter.Histogram
	// from is the beginning of the open interval.
	from time.Duration
	// latency is the last that recent found.
	latency Spread
}

func newHistograms(cluster *cluster, spec *Spec) *histograms {
	h := &histograms{cluster: cluster, spec: spec, from: spec.Warmup}
	h.keys = slices.SortedFunc(slices.Values(cluster.world.Catalog.Histograms), func(a, b meter.Key) int { return cmp.Compare(a.Name, b.Name) })
	for range h.keys {
		h.interval, h.total = append(h.interval, meter.NewHistogram()), append(h.total, meter.NewHistogram())
	}
	return h
}

// forget drops what was recorded during the warm-up.
func (h *histograms) forget() {
	for _, s := range h.cluster.stations {
		for i := range h.keys {
			s.Meters.Histogram(&h.keys[i]).Reset()
		}
		if s.Lateness != nil {
			s.Lateness.Reset()
		}
	}
}

// mark ends the open interval if it is long enough. It is called at times that no mode changes.
func (h *histograms) mark(now time.Duration) {
	if h.spec.OnInterval != nil && now > h.from && now-h.from >= max(h.spec.Expected, now)/intervals {
		h.closeInterval(now)
	}
}

func (h *histograms) closeInterval(now time.Duration) {
	for i := range h.keys {
		h.interval[i].Reset()
		for _, s := range h.cluster.stations {
			h.interval[i].Merge(s.Meters.Histogram(&h.keys[i]))
			s.Meters.Histogram(&h.keys[i]).Reset()
		}
		h.total[i].Merge(h.interval[i])
	}
	if h.spec.OnInterval != nil {
		h.spec.OnInterval(h.from, now, h.export(h.interval))
	}
	h.from = now
}

func (h *histograms) export(all []*meter.Histogram) []Histogram {
	exported := make([]Histogram, len(all))
	for i, one := range all {
		exported[i] = Histogram{Name: h.keys[i].Name, Values: one.Values(), OutOfRange: one.OutOfRange, Mean: one.Mean(), Max: one.Max}
		exported[i].Min = min(one.Min, one.Max)
	}
	return exported
}

// finish fills in the histograms and the lateness of a run that stopped at now.
func (h *histograms) finish(now time.Duration, result *Result) {
	if now >= h.spec.Warmup {
		h.closeInterval(now)
	}
	result.Histograms = h.export(h.total)
	if h.cluster.world.Lateness != nil {
		total := meter.NewHistogram()
		for _, s := range h.cluster.stations {
			total.Merge(s.Lateness)
		}
		result.Real.Lateness = total.Values()
	}
}

// recent reads only the busiest station, because merging them all would make the run late.
func (h *histograms) recent() (latency, lateness Spread) {
	count := func(s *node.Station) int64 { return s.Meters.Histogram(&node.Latency).Values().TotalCount() }
	busiest := slices.MaxFunc(h.cluster.stations, func(a, b *node.Station) int { return cmp.Compare(count(a), count(b)) })
	if count(busiest) > 0 {
		h.latency = spread(busiest.Meters.Histogram(&node.Latency))
	}
	if busiest.Lateness != nil {
		lateness = spread(busiest.Lateness)
	}
	return h.latency, lateness
}

func spread(h *meter.Histogram) Spread {
	return Spread{P50: time.Duration(h.Values().ValueAtQuantile(50)), P99: time.Duration(h.Values().ValueAtQuantile(99))}
}
