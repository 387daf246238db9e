package topology

import (
	"cmp"
	"context"
	"slices"
	"time"

	"idlewild/workloads/dist"
	"idlewild/workloads/textfile"
	"idlewild/workloads/units"
)

const (
	// maxMatrixNodes keeps a matrix within 200 MB while it is read.
	maxMatrixNodes = 5000
	// maxRoundTrip keeps one outlier from costing the other delays their microseconds.
	maxRoundTrip = time.Hour
)

// matrix holds measured round trips.
type matrix struct {
	// rows is square once it is complete. 0 stands for a missing entry.
	rows [][]time.Duration
	// longest is the greatest entry, on longestLine.
	longest     time.Duration
	longestLine int
	// missing and measured are about the entries off the diagonal, as the file had them.
	missing  int
	measured dist.Extent
}

// completeMatrix fills in each missing pair: from the other direction, or else with the median.
// It is false if nothing was measured.
func (s *source) completeMatrix(unit Unit) bool {
	m, n := s.matrix, len(s.matrix.rows)
	measured := make([]time.Duration, 0, n*(n-1))
	for i, row := range m.rows {
		m.rows[i] = append(row, make([]time.Duration, n-len(row))...)
		for j, roundTrip := range row {
			if i != j && roundTrip > 0 {
				measured = append(measured, roundTrip)
			}
		}
	}
	if len(measured) == 0 {
		return false
	}
	slices.Sort(measured)
	usual, guessed := median(measured), 0
	m.missing, m.measured = n*(n-1)-len(measured), *extentOf(measured)
	for i := range n {
		for j := range i {
			there, back := m.rows[i][j], m.rows[j][i]
			if there == 0 && back == 0 {
				guessed += 2
			}
			m.rows[i][j], m.rows[j][i] = cmp.Or(there, back, usual), cmp.Or(back, there, usual)
		}
	}
	s.warnOfUnit(usual, unit)
	if m.missing > 0 {
		s.warnf("%d of %d ordered pairs are missing: %d take the round trip of the other direction, and %d the median, %s",
			m.missing, n*(n-1), m.missing-guessed, guessed, units.Approx(usual))
	}
	return true
}

func (s *source) warnOfUnit(usual time.Duration, unit Unit) {
	const least, most = time.Millisecond, 10 * time.Second
	if usual >= least && usual <= most {
		return
	}
	for _, likely := range []struct {
		unit time.Duration
		name string
	}{{time.Millisecond, "milliseconds"}, {time.Second, "seconds"}, {time.Microsecond, "microseconds"}, {time.Nanosecond, "nanoseconds"}} {
		if then := float64(usual) / float64(unit) * float64(likely.unit); s.usesUnit && then >= float64(least) && then <= float64(most) {
			s.warnf("read as %s, the median round trip is %s, so the file is probably in %s; "+
				"set network.topology.unit to %s, or give inspect --unit %[4]s", unit, units.Approx(usual), likely.name, Unit(likely.unit))
			return
		}
	}
	s.warnf("the median round trip is %s, which is unlike any on the Internet; check the file's unit", units.Approx(usual))
}

func (m *matrix) checkLongest() *textfile.Error {
	if m.longest <= maxRoundTrip {
		return nil
	}
	return &textfile.Error{
		Line:    m.longestLine,
		Problem: "a round trip of " + units.Approx(m.longest) + " is above the limit of " + units.Format(maxRoundTrip),
		Remedy:  "write -1 for a missing one, or set network.topology.unit, such as to us if the file is in microseconds",
	}
}

// paths gives each direction half of its entry. So does the diagonal, for two hosts at one node.
func (m *matrix) paths(ctx context.Context) (Paths, error) {
	t := newDelayTable(len(m.rows), false, true, m.longest/2)
	err := t.fill(ctx, func() func(Router) []time.Duration {
		halves := make([]time.Duration, len(m.rows))
		return func(from Router) []time.Duration {
			for to, roundTrip := range m.rows[from] {
				halves[to] = roundTrip / 2
			}
			return halves
		}
	})
	if err != nil {
		return nil, err
	}
	return t, nil
}
