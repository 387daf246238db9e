package pastry

import (
	"slices"

	"idlewild/actors/overlay"
	"idlewild/actors/overlay/internal/ring"
)

// Next implements ring.Table.
func (n *node) Next(q ring.Query) ring.Step {
	ahead, behind := n.List(ring.Ahead), n.List(ring.Behind)
	if n.spans(q, ring.Ahead) || n.spans(q, ring.Behind) {
		return ring.Step{To: n.Nearest(q, ahead, behind), Closing: true}
	}
	r := shared(n.Self().ID, q.Key)
	if !q.Closing && r < len(n.rows) {
		if e := n.rows[r][digit(q.Key, r)]; q.Usable(e.Contact) {
			return ring.Step{To: e.Contact}
		}
	}
	known := slices.Concat(ahead, behind, n.Links())
	if !q.Closing {
		// The paper's rare case: a peer with as long a prefix that is numerically nearer.
		kin := slices.DeleteFunc(slices.Clone(known), func(c overlay.Contact) bool { return shared(c.ID, q.Key) < r })
		if c := n.Nearest(q, kin); c != n.Self() {
			return ring.Step{To: c}
		}
	}
	return ring.Step{To: n.Nearest(q, known), Closing: true}
}

// spans reports whether the key lies between the node and its last usable leaf on one side.
func (n *node) spans(q ring.Query, side ring.Side) bool {
	self := n.Self().ID
	for _, leaf := range slices.Backward(n.List(side)) {
		if q.Usable(leaf) {
			return side.Distance(self, q.Key) <= side.Distance(self, leaf.ID)
		}
	}
	return false
}
