package overlay_test

import (
	"slices"
	"testing"

	"idlewild/actors"
	"idlewild/actors/overlay"
	"idlewild/actors/peertest"
	"idlewild/workloads/random"
)

// rank spells out each paper's rule of ownership: the member with the least rank owns the key.
func (v variant) rank(key, id overlay.ID) []uint64 {
	nearer := func(ahead, behind uint64) []uint64 {
		if ahead <= behind {
			return []uint64{ahead, 0}
		}
		return []uint64{behind, 1}
	}
	switch v.name {
	case "chord":
		return []uint64{uint64(id - key)}
	case "pastry":
		return nearer(uint64(id-key), uint64(key-id))
	}
	d := uint64(v.dimension)
	split := func(id overlay.ID) (k, a uint64) { return uint64(id) << d >> 32 * d >> 32, uint64(id) >> (64 - d) }
	keyK, keyA := split(key)
	k, a := split(id)
	return append(nearer((a-keyA)%(1<<d), (keyA-a)%(1<<d)), nearer((d+k-keyK)%d, (d+keyK-k)%d)...)
}

func TestCensusAgreesWithAScan(t *testing.T) {
	const peers = 60
	for _, v := range []variant{{name: "chord"}, {name: "pastry"}, {name: "cycloid", dimension: 4}, {name: "cycloid", dimension: 7}} {
		world, stream := peertest.New(t, peertest.Config{Peers: peers}), random.Seed(1).Stream("census")
		net := v.build(world, timingOf(world))
		census := net.NewCensus()
		var live []overlay.Contact
		for step := range 4000 {
			addr := actors.NewAddr(uint32(stream.IntN(1+step*peers/4000)), 1)
			c := overlay.Contact{ID: net.ID(addr), Addr: addr}
			if i := slices.Index(live, c); i >= 0 {
				live = slices.Delete(live, i, i+1)
				census.Remove(c)
			} else {
				live = append(live, c)
				census.Add(c)
			}
			for _, key := range []overlay.ID{overlay.ID(stream.Uint64()), c.ID, c.ID + 1} {
				var want overlay.Contact
				if len(live) > 0 {
					want = slices.MinFunc(live, func(a, b overlay.Contact) int { return slices.Compare(v.rank(key, a.ID), v.rank(key, b.ID)) })
				}
				if got := census.Owner(key); got != want || census.Len() != len(live) {
					t.Fatalf("%v: %v of %d owns %x, want %v of %d", v, got, census.Len(), key, want, len(live))
				}
			}
		}
	}
}
