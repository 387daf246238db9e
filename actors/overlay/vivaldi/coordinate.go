// Package vivaldi gives each peer a network coordinate, from which the round trip between any two
// can be predicted (Dabek, Cox, Kaashoek and Morris, SIGCOMM 2004): two dimensions and a height.
//
// A [Coordinate] is a plain value that fits into any message. A protocol that times exchanges of
// its own needs only [Coordinate.Observe]; a [Prober] sends messages for the purpose.
package vivaldi

import (
	"math"
	"time"

	"idlewild/workloads/random"
	"idlewild/workloads/units"
)

const (
	// step and smoothing are the paper's cc and ce.
	step      = 0.25
	smoothing = 0.25
	// leastHeight is in seconds. A height changes in proportion to itself, so 0 would stay 0.
	leastHeight = 1e-4
	// leastDoubt keeps two peers that are both exact from dividing 0 by 0.
	leastDoubt = 1e-6
)

// Coordinate is a peer's place in the space of round trips. Start from [Origin].
type Coordinate struct {
	// X, Y and Height are in seconds. The height stands for the access link, which every path crosses.
	X, Y, Height float64
	// Doubt is a moving average of the relative error of the peer's predictions, at most 1.
	Doubt float64
}

// Origin returns the coordinate of a peer that has measured nothing.
func Origin() Coordinate { return Coordinate{Height: leastHeight, Doubt: 1} }

// RoundTrip predicts the round trip between two peers.
func (c Coordinate) RoundTrip(other Coordinate) time.Duration {
	return units.Seconds(length(c.X-other.X, c.Y-other.Y) + c.Height + other.Height)
}

// length rounds each product, so that processors with a fused multiply-add give the same bits.
func length(x, y float64) float64 { return math.Sqrt(float64(x*x) + float64(y*y)) }

// Observe moves c after a round trip to the peer at remote. It moves the further, the more c doubts
// itself and the less remote does. Peers at one point part in a direction drawn from stream.
func (c *Coordinate) Observe(remote Coordinate, roundTrip time.Duration, stream *random.Stream) {
	if roundTrip <= 0 {
		return
	}
	measured := roundTrip.Seconds()
	x, y, height := c.X-remote.X, c.Y-remote.Y, c.Height+remote.Height
	miss := measured - (length(x, y) + height)
	weight := c.Doubt / (c.Doubt + remote.Doubt)
	c.Doubt += float64(smoothing * weight * (math.Abs(miss)/measured - c.Doubt))
	c.Doubt = min(max(c.Doubt, leastDoubt), 1)

	if x == 0 && y == 0 {
		x, y = direction(stream)
		x, y = float64(x*measured), float64(y*measured)
	}
	share := step * weight * miss / (length(x, y) + height)
	c.X += float64(share * x)
	c.Y += float64(share * y)
	c.Height = max(c.Height+float64(share*height), leastHeight)
}

// direction returns a random vector of length 1.
func direction(stream *random.Stream) (x, y float64) {
	for {
		x, y = stream.Float64()-0.5, stream.Float64()-0.5
		if l := length(x, y); l <= 0.5 {
			return x / l, y / l
		}
	}
}
