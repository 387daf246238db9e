package search

import (
	"math"
	"slices"
	"strconv"

	"idlewild/workloads/hosts"
)

// The resources of a host, as indices of Hardware and Scales.
const (
	// CPU is the speed of one core in MFLOPS.
	CPU = iota
	Cores
	// Memory and Disk are in bytes.
	Memory
	Disk
	resources
)

// keyPrefixes has the name and type of each resource.
var keyPrefixes = [resources]string{CPU: "cpu:mflops:", Cores: "cpu:cores:", Memory: "memory:bytes:", Disk: "disk:bytes:"}

// Hardware is an amount of each resource.
type Hardware [resources]int64

// MFLOPS converts a speed to the unit of [CPU].
func MFLOPS(gflops float64) int64 { return int64(math.Round(1000 * gflops)) }

// HardwareOf returns what a host has.
func HardwareOf(h hosts.Host) Hardware {
	return Hardware{CPU: MFLOPS(float64(h.GFLOPS)), Cores: int64(h.Cores), Memory: int64(h.Memory), Disk: int64(h.Disk)}
}

// Profile is what a host has, or the least that a query needs.
type Profile struct {
	Hardware Hardware
	// Software has applications and services as name:type:value keys, which match exactly.
	Software []string
}

// covers is the confirmation at the host, which no quantum blurs.
func (p Profile) covers(needs Profile) bool {
	for resource, amount := range needs.Hardware {
		if p.Hardware[resource] < amount {
			return false
		}
	}
	return !slices.ContainsFunc(needs.Software, func(key string) bool { return !slices.Contains(p.Software, key) })
}

// Scale divides a resource's values above Minimum into ranges of one Quantum, each named by its
// upper end. The last range ends at Maximum, and also takes all above it.
type Scale struct{ Minimum, Maximum, Quantum int64 }

// Scales has the scale of each resource.
type Scales [resources]Scale

// rangeOf returns the name of the range of a value above Minimum.
func (s Scale) rangeOf(value int64) int64 {
	quanta := (min(value, s.Maximum)-s.Minimum-1)/s.Quantum + 1
	return min(s.Minimum+quanta*s.Quantum, s.Maximum)
}

func resourceKey(resource int, value int64) string {
	return keyPrefixes[resource] + strconv.FormatInt(value, 10)
}

// offered returns the keys that a host inserts: those of its ranges and of all lower ones.
func (s *Scales) offered(host Profile) []string {
	var keys []string
	for resource, scale := range s {
		for edge := scale.Minimum; edge < min(host.Hardware[resource], scale.Maximum); {
			edge = scale.rangeOf(edge + 1)
			keys = append(keys, resourceKey(resource, edge))
		}
	}
	return append(keys, host.Software...)
}

// wanted returns the keys that a query tests: one for each requirement that a filter can tell.
func (s *Scales) wanted(needs Profile) []string {
	keys := slices.Clone(needs.Software)
	for resource, scale := range s {
		if amount := needs.Hardware[resource]; amount > scale.Minimum {
			keys = append(keys, resourceKey(resource, scale.rangeOf(amount)))
		}
	}
	return keys
}
