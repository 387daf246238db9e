package hosts_test

import (
	"slices"
	"testing"

	"idlewild/workloads/hosts"
	"idlewild/workloads/random"
	"idlewild/workloads/units"
)

func tiersOf(t *testing.T, c hosts.Config, peers, owners int, seed random.Seed) (tiers, counts []int) {
	t.Helper()
	p, err := c.Build(peers, owners, seed)
	if err != nil {
		t.Fatal(err)
	}
	counts = make([]int, len(p.Tiers))
	for peer := owners; peer < peers; peer++ {
		host := p.Of(peer)
		if p.Tiers[host.Tier] != host.Capacity {
			t.Fatalf("peer %d is %+v among the tiers %v", peer, host, p.Tiers)
		}
		tiers = append(tiers, host.Tier)
		counts[host.Tier]++
	}
	return tiers, counts
}

func TestTiersAreEquallyCommonInASeededOrder(t *testing.T) {
	first, counts := tiersOf(t, hosts.DefaultConfig(), 84, 2, 1)
	if !slices.Equal(counts, []int{11, 11, 10, 10, 10, 10, 10, 10}) {
		t.Errorf("counts are %v", counts)
	}
	again, _ := tiersOf(t, hosts.DefaultConfig(), 84, 2, 1)
	other, _ := tiersOf(t, hosts.DefaultConfig(), 84, 2, 2)
	if !slices.Equal(first, again) || slices.Equal(first, other) {
		t.Error("the order does not follow the seed")
	}
}

func TestRepeatedTiersMergeFastestFirst(t *testing.T) {
	c := hosts.Config{Tiers: []units.Capacity{0.5, 4, 0.5}}
	if _, counts := tiersOf(t, c, 31, 1, 1); !slices.Equal(counts, []int{10, 20}) {
		t.Errorf("counts are %v", counts)
	}
	if p, _ := c.Build(31, 1, 1); p.Of(0) != (hosts.Host{Capacity: 1, Tier: 1}) {
		t.Errorf("the owner is %+v", p.Of(0))
	}
}

func TestBadConfig(t *testing.T) {
	for _, tiers := range [][]units.Capacity{nil, {1, 0}, {1e9}} {
		if _, err := (hosts.Config{Tiers: tiers}).Build(10, 1, 1); err == nil {
			t.Errorf("the tiers %v were accepted", tiers)
		}
	}
	if _, err := hosts.DefaultConfig().Build(1, 2, 1); err == nil {
		t.Error("more owners than peers were accepted")
	}
}
