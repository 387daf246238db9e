package search

import (
	"slices"

	"github.com/zeebo/xxh3"

	"idlewild/workloads/random"
)

// filter is a Bloom filter, as the bytes that travel.
type filter []byte

// attenuated has a filter for each distance: level 0 for the peer that advertises it, level 1 for
// that peer's neighbours, and so on.
type attenuated []filter

// positions are the bits that some keys set.
type positions []uint32

func (f Filters) positions(keys ...string) positions {
	bits := make(positions, 0, len(keys)*f.Hashes)
	for _, key := range keys {
		hash := xxh3.HashString(key)
		for range f.Hashes {
			hash = random.Mix(hash)
			bits = append(bits, uint32(hash%uint64(f.Bits)))
		}
	}
	return bits
}

func (f Filters) filterOf(keys []string) filter {
	result := make(filter, (f.Bits+7)/8)
	for _, bit := range f.positions(keys...) {
		result[bit/8] |= 1 << (bit % 8)
	}
	return result
}

func (f filter) has(bits positions) bool {
	return !slices.ContainsFunc(bits, func(bit uint32) bool { return f[bit/8]&(1<<(bit%8)) == 0 })
}

// merge adds other's levels to a's, as far as both have any.
func (a attenuated) merge(other attenuated) {
	for level := range min(len(a), len(other)) {
		for i, bits := range other[level] {
			a[level][i] |= bits
		}
	}
}

// distance returns how many hops away the nearest level with all of the bits is, or 0 if none has them.
func (a attenuated) distance(bits positions) int {
	return 1 + slices.IndexFunc(a, func(level filter) bool { return level.has(bits) })
}
