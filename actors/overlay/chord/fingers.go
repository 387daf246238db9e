package chord

import (
	"math/bits"
	"slices"

	"idlewild/actors"
	"idlewild/actors/overlay"
)

const idBits = 64

// target is the key whose owner is the finger for bit.
func (n *node) target(bit int) overlay.ID { return n.self.ID + 1<<bit }

// lowestFinger returns the first bit whose target lies beyond the successor list.
func (n *node) lowestFinger() int {
	if len(n.successors) == 0 {
		return idBits
	}
	return n.reach(n.successors[len(n.successors)-1])
}

// reach returns how many targets lie at or before c.
func (n *node) reach(c overlay.Contact) int { return bits.Len64(uint64(n.distance(c.ID))) }

// fingerFrom returns the index of the first finger at or after the target of bit.
func (n *node) fingerFrom(bit int) int {
	i := 0
	for i < len(n.fingers) && n.reach(n.fingers[i]) <= bit {
		i++
	}
	return i
}

// offerFinger keeps c unless a finger is nearer to the same target.
func (n *node) offerFinger(c overlay.Contact) {
	if c == n.self {
		return
	}
	i := n.fingerFrom(n.reach(c) - 1)
	if i == len(n.fingers) || n.reach(n.fingers[i]) != n.reach(c) {
		n.fingers = slices.Insert(n.fingers, i, c)
	} else if n.precedes(c, n.fingers[i]) {
		n.fingers[i] = c
	}
}

// findFinger looks up the finger for bit, and calls then whether or not that succeeds.
func (n *node) findFinger(bit int, then func()) {
	target := n.target(bit)
	n.lookup(target, func(answer found, ok bool) {
		if ok {
			n.fingers = slices.DeleteFunc(n.fingers, func(c overlay.Contact) bool { return c.ID-target < answer.Owner.ID-target })
			n.offerFinger(answer.Owner)
		}
		then()
	})
}

// buildFingers replaces the fingers that a newcomer has borrowed, from bit downwards.
func (n *node) buildFingers(bit int) {
	if bit >= n.lowestFinger() {
		n.findFinger(bit, func() { n.buildFingers(bit - 1) })
	}
}

// refreshFinger checks the next finger in turn. Asking it is cheaper than a lookup, and mostly enough.
func (n *node) refreshFinger() {
	count := idBits - n.lowestFinger()
	if count == 0 {
		return
	}
	n.nextFinger = uint8((int(n.nextFinger) + 1) % count)
	bit := idBits - 1 - int(n.nextFinger)
	i := n.fingerFrom(bit)
	if i == len(n.fingers) {
		n.findFinger(bit, func() {})
		return
	}
	ask(n, n.fingers[i].Addr, owns{Key: n.target(bit)}, func(reply ownership, _ bool) {
		if !reply.Owns {
			n.findFinger(bit, func() {})
		}
	})
}

func (n *node) onOwns(caller actors.Caller[ownership], request owns) {
	caller.Reply(n.env, ownership{Owns: n.Owns(request.Key)})
}
