package hosts

import (
	"math"
	"math/rand/v2"
	"slices"

	"idlewild/workloads/random"
	"idlewild/workloads/setting"
	"idlewild/workloads/units"
)

// The capacity of every host lies between these.
const (
	MinCapacity units.Capacity = 1e-4
	MaxCapacity units.Capacity = 1e4
)

// Config is the "hosts" section of a scenario.
type Config struct {
	Tiers []units.Capacity `key:"tiers" doc:"Capacities of the speed classes, all equally common. Repeat one to make it more common."`
}

// DefaultConfig returns the eight tiers of Li and Guo's volunteers.
func DefaultConfig() Config {
	return Config{Tiers: []units.Capacity{1, 1. / 2, 1. / 3, 1. / 4, 1. / 5, 1. / 6, 1. / 7, 1. / 8}}
}

// Validate implements setting.Validator.
func (c Config) Validate() error {
	if len(c.Tiers) == 0 {
		return setting.Errorf("tiers", "list at least one capacity, such as [1, 1/2]", "the list is empty")
	}
	for _, tier := range c.Tiers {
		if inRange := tier >= MinCapacity && tier <= MaxCapacity; !inRange {
			return setting.Errorf("tiers", "give speeds relative to a host of capacity 1, such as [1, 1/2]",
				"%s is not from %s to %s", units.Format(tier), units.Format(MinCapacity), units.Format(MaxCapacity))
		}
	}
	return nil
}

// Build gives each of peers a host. The first owners of them have capacity 1 and count to the tier
// nearest to it. The others are divided equally among the tiers, in an order that the seed decides;
// the tiers that are listed first take the remainder.
func (c Config) Build(peers, owners int, seed random.Seed) (*Population, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	if owners < 0 || owners > peers {
		return nil, setting.Errorf("", "raise peers", "%d peers cannot include %d owners", peers, owners)
	}
	tiers := slices.Compact(slices.Sorted(slices.Values(c.Tiers)))
	slices.Reverse(tiers)
	p := &Population{Tiers: tiers, profileOf: make([]uint32, peers)}
	p.profiles = append(p.profiles, Host{Capacity: 1, Tier: nearestTier(tiers, 1)})
	for _, capacity := range c.Tiers {
		p.profiles = append(p.profiles, Host{Capacity: capacity, Tier: slices.Index(tiers, capacity)})
	}
	others := p.profileOf[owners:]
	for i := range others {
		others[i] = uint32(1 + i%len(c.Tiers))
	}
	rand.New(seed.Stream("hosts")).Shuffle(len(others), func(i, j int) { others[i], others[j] = others[j], others[i] })
	return p, nil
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
