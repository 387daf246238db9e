package random_test

import (
	"slices"
	"testing"

	"idlewild/workloads/random"
)

func TestStreamsRepeatAndDiffer(t *testing.T) {
	seen := map[uint64]bool{}
	for seed := range random.Seed(20) {
		for _, purpose := range []string{"hosts", "churn"} {
			for n := range uint64(50) {
				stream, again := seed.Split(purpose).Nth(n), seed.Split(purpose).Nth(n)
				first := stream.Uint64()
				if seen[first] || first != again.Uint64() {
					t.Fatalf("stream %d of seed %d for %s repeats another, or not itself", n, seed, purpose)
				}
				seen[first] = true
			}
		}
	}
}

func TestFirstDrawsOfNeighbouringStreamsAreUniform(t *testing.T) {
	var counts [10]int
	for n := range uint64(100_000) {
		stream := random.Seed(1).Nth(n)
		counts[stream.IntN(len(counts))]++
	}
	if slices.Min(counts[:]) < 9_600 || slices.Max(counts[:]) > 10_400 {
		t.Errorf("counts are %v", counts)
	}
}
