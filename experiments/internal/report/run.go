package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"idlewild/experiments/internal/results"
	"idlewild/experiments/kind"
	"idlewild/workloads/units"
)

// Run shows one run: how it ended, its headline metrics, its latencies and how the machine fared.
func Run(s *results.Summary, k kind.Kind) string {
	head := fmt.Sprintf("%s, seed %d, %s peers: %s at %s of emulated time\n", OneLine(s.Scenario), s.Seed,
		Number(float64(s.Peers)), s.Status, quantity(s.EmulatedS, kind.Seconds))
	if s.Digest == "" {
		return head
	}
	return head + "\n" + Table(figureRows(s, k), 2) + latencyTable(s, k)
}

func figureRows(s *results.Summary, k kind.Kind) [][]string {
	metrics := slices.Clone(k.Headline)
	for _, name := range []string{"messages", "messages_lost", "mean_live_peers", "leaves", "crashes"} {
		if s.Metrics[name] != 0 && !slices.ContainsFunc(metrics, func(m kind.Metric) bool { return m.Name == name }) {
			metrics = append(metrics, kind.Metric{Name: name})
		}
	}
	var rows [][]string
	for _, metric := range metrics {
		if value, ok := s.Metrics[metric.Name]; ok {
			rows = append(rows, []string{label(metric), quantity(value, metric.Unit)})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Checks)) {
		rows = append(rows, []string{"check " + name, either(s.Checks[name], "holds", "FAILS")})
	}
	host := s.Host
	rows = append(rows, []string{"digest", s.Digest}, []string{"real time", fmt.Sprintf("%s, %s messages/s, %s of memory at most",
		quantity(host.WallS, kind.Seconds), Number(host.MessagesPerS), units.Approx(units.Size(host.PeakRSSBytes)))})
	if host.KeptUp != nil {
		rows = append(rows, []string{"kept up", fmt.Sprintf("%s, 99%% of events at most %s ms late",
			either(*host.KeptUp, "yes", "NO"), Number(host.LatenessMs.P99))})
	}
	return rows
}

func latencyTable(s *results.Summary, k kind.Kind) string {
	var rows [][]string
	for _, name := range latencies(k) {
		if h := s.Histograms[name]; h.Count > 0 {
			row := []string{strings.ReplaceAll(name, "_", " ")}
			for _, x := range []float64{float64(h.Count), h.Mean, h.P50, h.P90, h.P99, h.Max} {
				row = append(row, Number(x))
			}
			rows = append(rows, row)
		}
	}
	if rows == nil {
		return ""
	}
	return "\n" + Table(append([][]string{{"emulated ms", "count", "mean", "p50", "p90", "p99", "max"}, nil}, rows...), 1)
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
