package topology

import (
	"math"
	"time"

	"idlewild/workloads/units"
)

const (
	// MaxRouters is the limit on a graph's nodes. Delays take 2 bytes times its square.
	MaxRouters = 20_000
	// MaxEdges is the limit on a graph's edges.
	MaxEdges = 1_000_000
	// MaxEdgeDelay is the limit on the delay of one edge.
	MaxEdgeDelay = 20 * time.Second
)

// lightSpeed is in km a second.
const lightSpeed = 299_792.458

// Graph is a network of routers.
type Graph struct {
	// Nodes is indexed by Router.
	Nodes []Node
	// Edges may include loops and parallel edges.
	Edges []Edge
}

// Node is a router's position on a plane, in km.
type Node struct{ X, Y float64 }

// Edge is a link that carries messages both ways.
type Edge struct {
	From, To Router
	Delay    time.Duration
	// Bandwidth is units.Unlimited where none is known.
	Bandwidth units.Bandwidth
}

func (n Node) distance(other Node) float64 {
	x, y := n.X-other.X, n.Y-other.Y
	return math.Sqrt(x*x + y*y)
}

// arc is one direction of an edge.
type arc struct {
	to    Router
	delay time.Duration
}

// adjacency returns the arcs that leave each router. They share one array, which keeps them close
// in the cache.
func (g *Graph) adjacency() [][]arc {
	degree := make([]int, len(g.Nodes))
	for _, e := range g.Edges {
		degree[e.From]++
		degree[e.To]++
	}
	arcs := make([][]arc, len(g.Nodes))
	free := make([]arc, 2*len(g.Edges))
	for router, n := range degree {
		arcs[router], free = free[:0:n], free[n:]
	}
	for _, e := range g.Edges {
		arcs[e.From] = append(arcs[e.From], arc{e.To, e.Delay})
		arcs[e.To] = append(arcs[e.To], arc{e.From, e.Delay})
	}
	return arcs
}

// components returns the sets of routers that can reach each other. Each begins with its lowest.
func (g *Graph) components() [][]Router {
	arcs := g.adjacency()
	seen := make([]bool, len(g.Nodes))
	var all [][]Router
	for first := range g.Nodes {
		if seen[first] {
			continue
		}
		seen[first] = true
		members := []Router{Router(first)}
		for i := 0; i < len(members); i++ {
			for _, a := range arcs[members[i]] {
				if !seen[a.to] {
					seen[a.to] = true
					members = append(members, a.to)
				}
			}
		}
		all = append(all, members)
	}
	return all
}
