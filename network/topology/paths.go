package topology

import (
	"time"

	"idlewild/workloads/random"
)

// Router identifies a place where peers attach, from 0.
type Router uint32

// Paths gives the delay between any two routers. It is safe for concurrent use.
type Paths interface {
	// Routers is the number of routers.
	Routers() int
	// Delay is the one-way delay of a message. A model with random delays draws from stream.
	Delay(from, to Router, stream *random.Stream) time.Duration
	// Range returns the least delay, and the greatest. Where random delays have no greatest, it
	// is the one that a message in a million exceeds.
	Range() (least, most time.Duration)
	// EndToEnd reports whether the delays are those between hosts, with access links included.
	EndToEnd() bool
}
