package hosts

import (
	"math"
	"math/rand/v2"
	"slices"

	"idlewild/workloads/random"
	"idlewild/workloads/setting"
	"idlewild/workloads/units"
)

func validateTiers(tiers []units.Capacity) error {
	if len(tiers) == 0 {
		return setting.Errorf("tiers", "list at least one capacity, such as [1, 1/2]", "the list is empty")
	}
	for _, tier := range tiers {
		if inRange := tier >= MinCapacity && tier <= MaxCapacity; !inRange {
			return setting.Errorf("tiers", "give speeds relative to a host of capacity 1, such as [1, 1/2]",
				"%s is not from %s to %s", units.Format(tier), units.Format(MinCapacity), units.Format(MaxCapacity))
		}
	}
	return nil
}

// fromTiers divides the peers that are no owners equally among the listed capacities, in an order
// that the seed decides. Those that are listed first take the remainder.
func fromTiers(listed []units.Capacity, peers, owners int, seed random.Seed) *Population {
	tiers := slices.Compact(slices.Sorted(slices.Values(listed)))
	slices.Reverse(tiers)
	p := &Population{Tiers: tiers, TierWeights: make([]int, len(tiers)), profileOf: make([]uint32, peers)}
	p.profiles = append(p.profiles, Host{Capacity: 1, Tier: nearestTier(tiers, 1)})
	for _, capacity := range listed {
		tier := slices.Index(tiers, capacity)
		p.profiles = append(p.profiles, Host{Capacity: capacity, Tier: tier})
		p.TierWeights[tier]++
	}
	others := p.profileOf[owners:]
	for i := range others {
		others[i] = uint32(1 + i%len(listed))
	}
	rand.New(seed.Stream("hosts")).Shuffle(len(others), func(i, j int) { others[i], others[j] = others[j], others[i] })
	return p
}

func nearestTier(tiers []units.Capacity, capacity units.Capacity) int {
	nearest := 0
	for i, tier := range tiers {
		if math.Abs(float64(tier-capacity)) < math.Abs(float64(tiers[nearest]-capacity)) {
			nearest = i
		}
	}
	return nearest
}
