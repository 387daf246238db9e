package chord

import (
	"idlewild/actors/overlay"
	"idlewild/actors/overlay/internal/ring"
)

// distance is how far clockwise id lies from the node.
func (n *node) distance(id overlay.ID) overlay.ID { return id - n.Self().ID }

// Next implements ring.Table. A node that was wrongly taken for the owner passes the lookup back
// to its predecessor.
func (n *node) Next(q ring.Query) ring.Step {
	distance, predecessor := n.distance(q.Key), n.First(ring.Behind)
	switch {
	case distance == 0, predecessor.Known() && distance > n.distance(predecessor.ID):
		return ring.Step{To: n.Self()}
	case q.Closing && q.Usable(predecessor):
		return ring.Step{To: predecessor, Closing: true}
	case q.Closing:
		return ring.Step{To: n.Self()}
	}
	successors := n.List(ring.Ahead)
	before, owner := n.straddle(q, len(successors), func(i int) overlay.Contact { return successors[i] })
	switch {
	case !owner.Known():
		return n.beyondSuccessors(q, before)
	case !before.Known():
		return ring.Step{To: owner, Closing: true, Free: true}
	case n.rules.iterative:
		return ring.Step{To: before}
	}
	// This hop stands for the paper's hop to the key's predecessor, and saves its last one.
	return ring.Step{To: owner, Closing: true}
}

// straddle returns the last usable peer of a clockwise list before the key, and the first from it on.
func (n *node) straddle(q ring.Query, length int, at func(int) overlay.Contact) (before, from overlay.Contact) {
	distance := n.distance(q.Key)
	for i := length - 1; i >= 0; i-- {
		c := at(i)
		if !q.Usable(c) {
			continue
		}
		if n.distance(c.ID) < distance {
			return c, from
		}
		from = c
	}
	return overlay.Contact{}, from
}

// beyondSuccessors takes the closest preceding node, of which successor is the best so far.
func (n *node) beyondSuccessors(q ring.Query, successor overlay.Contact) ring.Step {
	finger, past := n.straddle(q, len(n.fingers), n.finger)
	switch {
	case finger.Known() && (!successor.Known() || n.distance(finger.ID) > n.distance(successor.ID)):
		return ring.Step{To: finger}
	case successor.Known():
		return ring.Step{To: successor}
	case past.Known():
		return ring.Step{To: past, Closing: true}
	}
	return ring.Step{To: n.Nearest(q, n.List(ring.Behind)), Closing: true}
}
