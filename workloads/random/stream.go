// Package random provides the seeded streams that every random choice of a run comes from.
// Streams are split by purpose, so that changing one part of a scenario leaves the draws of the
// others as they were.
package random

import (
	"math/bits"
	"math/rand/v2"

	"github.com/zeebo/xxh3"
)

// Seed selects one world among those that a scenario describes.
type Seed uint64

// Split returns an independent seed for the named purpose.
func (s Seed) Split(purpose string) Seed {
	return Seed(xxh3.HashStringSeed(purpose, uint64(s)))
}

// Stream returns the seed's stream for the named purpose.
func (s Seed) Stream(purpose string) *Stream {
	stream := s.Split(purpose).Nth(0)
	return &stream
}

// Nth returns the seed's n-th stream, for example that of one peer.
func (s Seed) Nth(n uint64) Stream {
	var stream Stream
	high := Mix(uint64(s) + Mix(n))
	stream.pcg.Seed(high, Mix(high^n))
	return stream
}

// Mix scrambles x. Different inputs give different outputs.
func Mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Stream is a sequence of random numbers in 16 bytes. It is a math/rand/v2 Source, so
// rand.New(stream) offers shuffles and further distributions.
type Stream struct{ pcg rand.PCG }

// Uint64 returns 64 random bits.
func (s *Stream) Uint64() uint64 { return s.pcg.Uint64() }

// IntN returns a number in [0, n), with a bias below n/2^64. It panics unless n is positive.
func (s *Stream) IntN(n int) int { return Below(s, n) }

// Float64 returns a number in the open interval (0, 1).
func (s *Stream) Float64() float64 { return (float64(s.Uint64()>>12) + 0.5) / (1 << 52) }

// Chance reports true with probability p.
func (s *Stream) Chance(p float64) bool { return s.Float64() < p }

// Below is [Stream.IntN] for other integer types, such as time.Duration.
func Below[T ~int | ~int64 | ~uint32](s *Stream, n T) T {
	if n <= 0 {
		panic("random: the upper limit must be positive")
	}
	high, _ := bits.Mul64(s.Uint64(), uint64(n))
	return T(high)
}
