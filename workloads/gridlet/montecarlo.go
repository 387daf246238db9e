package gridlet

import (
	"fmt"

	"idlewild/workloads/random"
	"idlewild/workloads/units"
)

const (
	classes = 16
	// batch is the number of draws in a fragment. A class's count fits a byte.
	batch = 32
)

type monteCarlo struct{ kernel }

// MonteCarlo returns an application that draws sums of four uniform variables, and gives their
// histogram as a CSV table. A fragment is the histogram of one batch, and all cost the same.
func MonteCarlo(shape Shape) Application { return monteCarlo{kernel{shape}} }

func (monteCarlo) Compute(input []byte, fragment int) []byte {
	const variables, bits = 4, 16
	s := decode(input)
	stream := random.Seed(s.variant).Nth(uint64(s.first + fragment))
	counts := make([]byte, classes)
	for range batch {
		var sum uint64
		for draw, i := stream.Uint64(), 0; i < variables; i, draw = i+1, draw>>bits {
			sum += draw % (1 << bits)
		}
		counts[sum*classes/(variables<<bits)]++
	}
	return counts
}

func (m monteCarlo) Cost([]byte, int) units.Work {
	return (m.Work + units.Work(m.PerGridlet) - 1) / units.Work(m.PerGridlet)
}

func (monteCarlo) Merge(results []Result) ([]byte, error) {
	var sums [classes]int
	for _, result := range results {
		for _, counts := range result {
			for class, count := range counts[:min(len(counts), classes)] {
				sums[class] += int(count)
			}
		}
	}
	table := []byte("from,to,count\n")
	for class, sum := range sums {
		table = fmt.Appendf(table, "%g,%g,%d\n", float64(class)/4, float64(class+1)/4, sum)
	}
	return table, nil
}

func (m monteCarlo) Local(variant uint64) ([]byte, error) { return m.whole(m, variant) }

func (monteCarlo) Extension() string { return "csv" }
