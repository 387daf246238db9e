package topology

import (
	"context"

	"idlewild/workloads/random"
	"idlewild/workloads/setting"
	"idlewild/workloads/units"
)

// generate builds the graph of a model. Bandwidths have a stream of their own, so that changing
// them leaves the graph as it is.
func (c Config) generate(ctx context.Context, seed random.Seed) (*Graph, error) {
	g, err := c.grow(ctx, seed.Stream("topology"))
	if err != nil {
		return nil, err
	}
	stream := seed.Stream("link bandwidths")
	for i, e := range g.Edges {
		bandwidth := c.Bandwidth
		if g.crossesBorder(e) {
			bandwidth = setting.Or(c.BorderBandwidth, bandwidth)
		}
		g.Edges[i].Bandwidth = wholeBandwidth(float64(bandwidth.Draw(stream)))
	}
	return g, nil
}

func (c Config) grow(ctx context.Context, stream *random.Stream) (*Graph, error) {
	switch c.Model {
	case modelBarabasi:
		return barabasi(c, stream), nil
	case modelTopDown:
		return topDown(ctx, c, stream)
	default:
		return waxman(ctx, c, stream)
	}
}

// scatter returns the routers at random places, without links.
func scatter(c Config, stream *random.Stream) *Graph {
	g := &Graph{Nodes: make([]Node, c.Routers)}
	for i := range g.Nodes {
		g.Nodes[i] = Node{X: stream.Float64() * c.PlaneKm, Y: stream.Float64() * c.PlaneKm}
	}
	return g
}

func (g *Graph) link(from, to Router) {
	delay := units.Seconds(g.Nodes[from].distance(g.Nodes[to]) / lightSpeed)
	g.Edges = append(g.Edges, Edge{From: from, To: to, Delay: delay, Bandwidth: units.Unlimited})
}

func (g *Graph) crossesBorder(e Edge) bool { return g.Nodes[e.From].AS != g.Nodes[e.To].AS }
