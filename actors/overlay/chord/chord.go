// Package chord is the Chord overlay (Stoica et al., IEEE/ACM Transactions on Networking, 2003).
// A key belongs to the first peer at or after it on a ring of 64-bit ids.
//
// Lookups are recursive, and each hop is acknowledged, so that a dead peer costs one timeout.
// Beyond the paper: successor lists are reconciled at each round, as Zave showed they must be; a
// join tells both neighbours at once, since many joins can fall inside one round; and each node
// looks itself up through lost and bootstrap contacts, so that split rings merge.
package chord

import (
	"cmp"
	"slices"

	"idlewild/actors"
	"idlewild/actors/overlay"
)

// Config holds Chord's settings.
type Config struct {
	overlay.Timing
	// Successors is the length of the successor list. The ring survives while every node keeps one
	// live successor.
	Successors int
}

// Ring is the set-up of one run's Chord overlay.
type Ring struct {
	config Config
	roll   *overlay.Roll
	// founders is ordered by id.
	founders []overlay.Contact
}

// New sets up a ring that starts converged among the roll's founders.
func New(config Config, roll *overlay.Roll) *Ring {
	ring := &Ring{config: config, roll: roll, founders: make([]overlay.Contact, len(roll.Founders))}
	for i, addr := range roll.Founders {
		ring.founders[i] = overlay.Contact{ID: roll.ID(addr), Addr: addr}
	}
	slices.SortFunc(ring.founders, func(a, b overlay.Contact) int { return cmp.Compare(a.ID, b.ID) })
	return ring
}

// Protocol implements overlay.Overlay.
func (r *Ring) Protocol() actors.Protocol { return protocol }

// NewRouter implements overlay.Overlay.
func (r *Ring) NewRouter(env *actors.Env) overlay.Router {
	self := env.Self()
	n := actors.Attach(env, &node{
		env: env, config: &r.config,
		self:     overlay.Contact{ID: r.roll.ID(self), Addr: self},
		contacts: r.roll.Contacts(self),
	})
	if r.roll.IsFounder(self) {
		r.converge(n)
	}
	return n
}

// converge gives a founder the state that upkeep would lead to.
func (r *Ring) converge(n *node) {
	n.joined = true
	count, place := len(r.founders), r.successor(n.self.ID)
	if count == 1 {
		return
	}
	n.predecessor = r.founders[(place+count-1)%count]
	n.successors = make([]overlay.Contact, min(r.config.Successors, count-1))
	for i := range n.successors {
		n.successors[i] = r.founders[(place+1+i)%count]
	}
	var found [idBits]overlay.Contact
	fingers := found[:0]
	for bit := n.lowestFinger(); bit < idBits; bit++ {
		finger := r.founders[r.successor(n.target(bit))]
		if finger != n.self && (len(fingers) == 0 || fingers[len(fingers)-1] != finger) {
			fingers = append(fingers, finger)
		}
	}
	n.fingers = slices.Clone(fingers)
}

// successor returns the index of the founder that owns key.
func (r *Ring) successor(key overlay.ID) int {
	i, _ := slices.BinarySearchFunc(r.founders, key, func(c overlay.Contact, key overlay.ID) int { return cmp.Compare(c.ID, key) })
	return i % len(r.founders)
}
