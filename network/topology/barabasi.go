package topology

import (
	"slices"

	"idlewild/workloads/random"
)

// barabasi grows a graph by preferential attachment. With m links per router, the first m+1 form a
// clique, and each later one links to m earlier ones, drawn in proportion to their degrees.
func barabasi(c Config, stream *random.Stream) *Graph {
	g, m := scatter(c, stream), c.LinksPerRouter
	// ends lists each router once for every link that it has.
	var ends, chosen []Router
	for from := range Router(c.Routers) {
		chosen = chosen[:0]
		for len(chosen) < min(m, int(from)) {
			to := Router(len(chosen))
			if int(from) > m {
				to = ends[stream.IntN(len(ends))]
			}
			if !slices.Contains(chosen, to) {
				chosen = append(chosen, to)
			}
		}
		for _, to := range chosen {
			g.link(from, to)
			ends = append(ends, from, to)
		}
	}
	return g
}
