// Package pastry is the Pastry overlay (Rowstron and Druschel, 2001) with b = 4. A key belongs to
// the peer whose id is numerically nearest. Each hop matches one more hexadecimal digit of the key,
// through the nearest peer that the table knows for it, and the leaf set makes the last.
//
// Ids have 64 bits, not 128. There is no neighbourhood set: nodes find near peers by exchanging
// rows of their tables and timing the candidates.
package pastry

import (
	"time"

	"idlewild/actors"
	"idlewild/actors/overlay"
	"idlewild/actors/overlay/internal/members"
	"idlewild/actors/overlay/internal/ring"
	"idlewild/workloads/random"
)

const (
	// lookupSilences is how many silent peers' time a lookup may take.
	lookupSilences = 32
	// sample is how many of the peers that fit an entry a founder chooses from.
	sample = 16
)

// Config holds Pastry's settings.
type Config struct {
	overlay.Timing
	// LeafSet is the number of leaves, half of them on each side.
	LeafSet int
	// Iterative lets the asker contact each hop itself.
	Iterative bool
	// Distance is the one-way delay between two peers. Only the founders' tables are built from it.
	Distance func(from, to uint32) time.Duration
}

type setup struct {
	*ring.Setup
	distance func(from, to uint32) time.Duration
}

// New sets up an overlay that starts converged among the roll's founders.
func New(config Config, roll *overlay.Roll) overlay.Overlay {
	return &setup{distance: config.Distance, Setup: ring.NewSetup(ring.Config{
		Timing: config.Timing, Iterative: config.Iterative, Silences: lookupSilences,
		Neighbours: config.LeafSet / 2, TwoSided: true, Remoteness: remoteness, Owner: owner, Identify: roll.ID,
	}, roll)}
}

func remoteness(key, id overlay.ID) uint64 { return ring.Around(uint64(id-key), uint64(key-id)) }

func owner(index members.Index, key overlay.ID) overlay.Contact {
	above, below := index.From(key), index.Before(key)
	if remoteness(key, below.ID) < remoteness(key, above.ID) {
		return below
	}
	return above
}

func (s *setup) Protocol() actors.Protocol { return actors.Protocol{s.Setup.Protocol(), protocol} }

func (s *setup) NewRouter(env *actors.Env) overlay.Router {
	n := actors.Attach(env, &node{})
	if s.Attach(env, &n.Node, n) {
		s.converge(n)
	}
	return n
}

// converge fills a founder's table. Those who fit one entry stand side by side among the founders.
func (s *setup) converge(n *node) {
	self, kin := n.Self(), s.Founders
	stream := random.Seed(self.ID).Nth(0)
	n.rows = make([]row, n.depth())
	for r := range n.rows {
		rest := kin
		for column := range columns {
			count := len(rest)
			if column < columns-1 {
				count = rest.Search(firstWith(self.ID, r, column+1))
			}
			if column == digit(self.ID, r) {
				kin = rest[:count]
			} else if count > 0 {
				n.rows[r][column] = s.nearest(self, rest[:count], &stream)
			}
			rest = rest[count:]
		}
	}
}

// nearest looks at a stretch of the candidates, which is a fair sample since ids are random.
func (s *setup) nearest(self overlay.Contact, candidates members.Sorted, stream *random.Stream) (best entry) {
	start := stream.IntN(len(candidates))
	for i := range min(sample, len(candidates)) {
		c := candidates.At(start + i)
		if trip := 2 * s.distance(self.Addr.Peer(), c.Addr.Peer()); i == 0 || trip < best.roundTrip {
			best = entry{Contact: c, roundTrip: trip}
		}
	}
	return best
}
