package topology

import (
	"slices"
	"time"
)

// mostArcs is how many arcs may lead into and out of a router that is bypassed. With more, its
// shortcuts would cost a search more than the router did.
const mostArcs = 16

// contraction is a graph with the same least delays that is faster to search, as in Geisberger's
// contraction hierarchies. Routers with few links are bypassed, one after another, by shortcuts
// between their neighbours. Each path then climbs to routers that were bypassed later or never,
// and descends again. Only the climb needs a queue.
type contraction struct {
	climbs [][]arc
	// descents are ordered so that those into a router come before those out of it.
	descents []descent
}

type descent struct {
	from, to Router
	delay    time.Duration
}

func contract(g *Graph) *contraction {
	c, into := &contraction{climbs: g.adjacency(outward)}, g.adjacency(inward)
	bypassed := make([]bool, len(into))
	for most := range mostArcs + 1 {
		for router := range Router(len(into)) {
			if !bypassed[router] && len(into[router])+len(c.climbs[router]) <= most {
				bypassed[router] = true
				c.bypass(router, into)
			}
		}
	}
	slices.Reverse(c.descents)
	return c
}

func (c *contraction) bypass(router Router, into [][]arc) {
	touches := func(a arc) bool { return a.to == router }
	for _, out := range c.climbs[router] {
		into[out.to] = slices.DeleteFunc(into[out.to], touches)
	}
	for _, in := range into[router] {
		c.climbs[in.to] = slices.DeleteFunc(c.climbs[in.to], touches)
		c.descents = append(c.descents, descent{in.to, router, in.delay})
		for _, out := range c.climbs[router] {
			if delay := in.delay + out.delay; in.to != out.to && delay < unreached {
				c.climbs[in.to] = withShortcut(c.climbs[in.to], out.to, delay)
				into[out.to] = withShortcut(into[out.to], in.to, delay)
			}
		}
	}
}

func withShortcut(arcs []arc, to Router, delay time.Duration) []arc {
	i := slices.IndexFunc(arcs, func(a arc) bool { return a.to == to })
	if i < 0 {
		return append(arcs, arc{to: to, delay: delay})
	}
	arcs[i].delay = min(arcs[i].delay, delay)
	return arcs
}

// newSource returns a function that gives the least delay to each router, valid until its next call.
func (c *contraction) newSource() func(from Router) []time.Duration {
	s := newSearch(c.climbs)
	return func(from Router) []time.Duration {
		delays := s.from(from)
		for _, d := range c.descents {
			delays[d.to] = min(delays[d.to], delays[d.from]+d.delay)
		}
		return delays
	}
}
