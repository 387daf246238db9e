package chord

import (
	"slices"

	"idlewild/actors"
	"idlewild/actors/overlay"
)

// precedes reports whether c is a peer between the node and limit.
func (n *node) precedes(c, limit overlay.Contact) bool {
	return c.Known() && c != n.self && n.distance(c.ID) < n.distance(limit.ID)
}

// wouldSucceed reports whether c is a better successor than the present one.
func (n *node) wouldSucceed(c overlay.Contact) bool {
	if len(n.successors) == 0 {
		return c.Known() && c != n.self
	}
	return n.precedes(c, n.successors[0])
}

func (n *node) stabiliseSuccessor() {
	if len(n.successors) > 0 {
		n.stabiliseWith(n.successors[0])
	}
}

// stabiliseWith offers the node to c as its predecessor. A peer becomes the successor only once it
// has answered, and its list then replaces the rest of the node's.
func (n *node) stabiliseWith(c overlay.Contact) {
	ask(n, c.Addr, stabilise{ID: n.self.ID}, func(reply neighbours, ok bool) {
		if !ok {
			return
		}
		if closer := n.wouldSucceed(c); closer || n.successors[0] == c {
			n.adopt(c, reply.Successors, closer)
		}
		if n.wouldSucceed(reply.Predecessor) {
			n.stabiliseWith(reply.Predecessor)
		}
	})
}

func (n *node) adopt(first overlay.Contact, rest []overlay.Contact, tellPredecessor bool) {
	if !n.setSuccessors(first, rest) {
		return
	}
	if tellPredecessor && n.predecessor.Known() {
		actors.Send(n.env, n.predecessor.Addr, successors{List: n.successors})
	}
	n.changed()
}

// setSuccessors reports whether the list has changed. A successor that is pushed off its end
// becomes a finger, so that the fingers of an old node keep pace with a growing ring.
func (n *node) setSuccessors(first overlay.Contact, rest []overlay.Contact) bool {
	var room [32]overlay.Contact
	list := append(room[:0], first)
	for _, c := range rest {
		if len(list) == n.config.Successors || n.distance(c.ID) <= n.distance(list[len(list)-1].ID) {
			break
		}
		list = append(list, c)
	}
	if slices.Equal(list, n.successors) {
		return false
	}
	for _, old := range n.successors {
		if n.distance(old.ID) > n.distance(list[len(list)-1].ID) {
			n.offerFinger(old)
		}
	}
	n.successors = append(n.successors[:0], list...)
	return true
}

func (n *node) onStabilise(caller actors.Caller[neighbours], request stabilise) {
	if !n.joined {
		n.hold(func() { n.onStabilise(caller, request) })
		return
	}
	reply := neighbours{Predecessor: n.predecessor}
	if len(n.successors) == 0 {
		reply.Predecessor = n.self
	}
	n.offerPredecessor(overlay.Contact{ID: request.ID, Addr: caller.Addr})
	reply.Successors = n.successors
	if request.Joining {
		reply.Fingers = n.fingers
	}
	caller.Reply(n.env, reply)
}

func (n *node) offerPredecessor(c overlay.Contact) {
	former := n.predecessor
	switch {
	case c == former:
	case !former.Known() || between(former.ID, c.ID, n.self.ID):
		n.predecessor = c
		if len(n.successors) == 0 {
			n.fallBack()
		}
		n.changed()
		if former.Known() {
			actors.Send(n.env, former.Addr, introduction{Newcomer: c})
		}
	case !n.doubting:
		// That c has skipped the predecessor suggests that it is dead.
		n.doubting = true
		ask(n, former.Addr, owns{Key: former.ID}, func(_ ownership, ok bool) {
			if n.doubting = false; !ok {
				n.offerPredecessor(c)
			}
		})
	}
}

func (n *node) onIntroduction(from actors.Addr, m introduction) {
	if !n.joined {
		n.hold(func() { n.onIntroduction(from, m) })
	} else if n.wouldSucceed(m.Newcomer) {
		n.stabiliseWith(m.Newcomer)
	}
}

func (n *node) onSuccessors(from actors.Addr, m successors) {
	if len(n.successors) > 0 && n.successors[0].Addr == from {
		n.adopt(n.successors[0], m.List, true)
	}
}
