package cycloid

import (
	"math/bits"

	"idlewild/actors/overlay"
	"idlewild/actors/overlay/internal/members"
	"idlewild/actors/overlay/internal/ring"
)

const idBits = 64

// space is a dimension d. It reads the top d bits of an id as the cubical index, and the rest as a
// fraction of d, the cyclic index. The ring is thus ordered by cycle, and within one by cyclic index.
type space int

func (d space) cubical(id overlay.ID) uint64 { return uint64(id) >> (idBits - d) }

func (d space) cyclic(id overlay.ID) int {
	k, _ := bits.Mul64(uint64(id)<<d, uint64(d))
	return int(k)
}

// start returns the least id of cycle a, which wraps around.
func (d space) start(a uint64) overlay.ID { return overlay.ID(a << (idBits - d)) }

// id returns the id of the node (k, a).
func (d space) id(k int, a uint64) overlay.ID {
	width := uint64(1) << (idBits - d) / uint64(d)
	return d.start(a) + overlay.ID(uint64(k)*width+width/2)
}

// cyclesAway returns how many cycles to lies from from, on one side.
func (d space) cyclesAway(side ring.Side, from, to overlay.ID) uint64 {
	return d.cubical(side.Distance(d.start(d.cubical(from)), d.start(d.cubical(to))))
}

// cycleRemoteness orders the cycles as owners of key.
func (d space) cycleRemoteness(key, id overlay.ID) uint64 {
	return ring.Around(d.cyclesAway(ring.Ahead, key, id), d.cyclesAway(ring.Behind, key, id))
}

// remoteness is the ownership rule: nearest in a, then in k, and ties go to the successor.
func (d space) remoteness(key, id overlay.ID) uint64 {
	const cyclicBits = 8
	ahead := (d.cyclic(id) - d.cyclic(key) + int(d)) % int(d)
	return d.cycleRemoteness(key, id)<<cyclicBits | ring.Around(uint64(ahead), uint64(int(d)-ahead))
}

// difference returns the highest bit in which two cubical indices differ, or -1.
func (d space) difference(x, y overlay.ID) int { return bits.Len64(d.cubical(x)^d.cubical(y)) - 1 }

func (d space) owner(index members.Index, key overlay.ID) overlay.Contact {
	home := d.start(d.cubical(key))
	best := index.From(home)
	if d.cubical(best.ID) != d.cubical(key) {
		if below := index.Before(home); d.cycleRemoteness(key, below.ID) < d.cycleRemoteness(key, best.ID) {
			best = below
		}
	}
	a := d.cubical(best.ID)
	ideal := d.id(d.cyclic(key), a)
	for _, c := range [...]overlay.Contact{index.From(ideal), index.Before(ideal), index.From(d.start(a)), index.Before(d.start(a + 1))} {
		if d.remoteness(key, c.ID) < d.remoteness(key, best.ID) {
			best = c
		}
	}
	return best
}

// covers reports whether a list reaches past the next cycle, so that it shows that cycle's primary.
func (d space) covers(self overlay.ID, list []overlay.Contact) bool {
	cycles, at := 0, d.cubical(self)
	for _, c := range list {
		if a := d.cubical(c.ID); a != at {
			cycles, at = cycles+1, a
		}
	}
	return cycles >= 2
}
