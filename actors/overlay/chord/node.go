package chord

import (
	"slices"

	"idlewild/actors"
	"idlewild/actors/overlay"
)

// maxLost is how many silent peers a node remembers.
const maxLost = 4

// node is one peer's part of the ring.
type node struct {
	env    *actors.Env
	config *Config
	self   overlay.Contact
	// predecessor is nobody from its death until another offers itself.
	predecessor overlay.Contact
	// successors is ordered clockwise, and is empty only while the node knows nobody.
	successors []overlay.Contact
	// fingers is ordered clockwise, with at most one entry for each power of two of the distance.
	fingers []overlay.Contact
	joined  bool
	// doubting is set while the predecessor is being asked whether it lives.
	doubting bool
	// nextFinger and round say what upkeep does next.
	nextFinger uint8
	round      uint32

	// contacts came with the node; lost fell silent, perhaps only behind a partition.
	contacts, lost []actors.Addr
	watchers       []func()
	// held has the requests that came before the node had joined.
	held []heldRequest
}

// distance is how far clockwise id lies from the node.
func (n *node) distance(id overlay.ID) overlay.ID { return id - n.self.ID }

// between reports whether id lies clockwise after from, and not after to.
func between(from, id, to overlay.ID) bool { return id-from-1 < to-from }

func (n *node) Self() overlay.Contact { return n.self }

func (n *node) Owns(key overlay.ID) bool {
	return n.joined && (!n.predecessor.Known() || between(n.predecessor.ID, key, n.self.ID))
}

func (n *node) Heirs(_ overlay.ID, count int) []overlay.Contact {
	return n.successors[:min(count, len(n.successors))]
}

func (n *node) Toward(overlay.ID) overlay.Contact { return n.predecessor }

func (n *node) Neighbours() []overlay.Contact { return n.successors }

func (n *node) Watch(changed func()) { n.watchers = append(n.watchers, changed) }

func (n *node) changed() {
	for _, watcher := range n.watchers {
		watcher()
	}
}

// ask sends a request, and gives its receiver up if it stays silent.
func ask[Q, R any](n *node, to actors.Addr, request Q, done func(reply R, ok bool)) {
	actors.Retry(n.env, to, request, n.config.Timeout, n.config.Tries, func(reply R, ok bool) {
		if !ok {
			n.suspect(to)
		}
		done(reply, ok)
	})
}

// suspect removes a silent peer, but keeps its address in case it is only cut off.
func (n *node) suspect(addr actors.Addr) {
	wasSuccessor := len(n.successors) > 0 && n.successors[0].Addr == addr
	if n.forget(addr) && !slices.Contains(n.lost, addr) {
		n.lost = append(n.lost[max(0, len(n.lost)+1-maxLost):], addr)
	}
	if wasSuccessor {
		n.stabiliseSuccessor()
	}
}

// forget removes a peer from all tables, and reports whether it was in any.
func (n *node) forget(addr actors.Addr) bool {
	is := func(c overlay.Contact) bool { return c.Addr == addr }
	neighbour := is(n.predecessor) || slices.ContainsFunc(n.successors, is)
	finger := slices.ContainsFunc(n.fingers, is)
	n.fingers = slices.DeleteFunc(n.fingers, is)
	if !neighbour {
		return finger
	}
	if is(n.predecessor) {
		n.predecessor = overlay.Contact{}
	}
	if n.successors = slices.DeleteFunc(n.successors, is); len(n.successors) == 0 {
		n.fallBack()
	}
	n.changed()
	return true
}

// fallBack takes the nearest known peer as successor. Stabilising walks back from it to the true one.
func (n *node) fallBack() {
	if len(n.fingers) > 0 {
		n.successors = append(n.successors, n.fingers[0])
	} else if n.predecessor.Known() {
		n.successors = append(n.successors, n.predecessor)
	}
}
