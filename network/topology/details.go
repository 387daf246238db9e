package topology

import "idlewild/workloads/units"

// Details is what some Paths know beside delays. It is safe for concurrent use.
type Details interface {
	// Graph returns the routers and their links.
	Graph() *Graph
	// Bottleneck is the least bandwidth on the path, or units.Unlimited. The first call may be slow.
	Bottleneck(from, to Router) units.Bandwidth
	// Lossy reports whether any link loses messages, and Loss the chance that a path does.
	Lossy() bool
	Loss(from, to Router) units.Share
	// Access returns the bandwidths of a host at a router, or 0 where the topology gives none.
	Access(at Router) (up, down units.Bandwidth)
}
