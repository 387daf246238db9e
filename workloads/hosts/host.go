// Package hosts describes the machines that peers run on.
package hosts

import "idlewild/workloads/units"

// Host is the profile of one machine.
type Host struct {
	Capacity units.Capacity
	// Tier is the host's speed class: an index into [Population.Tiers].
	Tier int
	// Uplink and Downlink are 0 where the network's settings decide.
	Uplink, Downlink units.Bandwidth
}

// Population gives each peer its host. It does not change during a run.
type Population struct {
	// Tiers is the capacity of each speed class, fastest first.
	Tiers []units.Capacity
	// Warnings describes what was doubtful in the input.
	Warnings []string

	profiles []Host
	// profileOf indexes profiles by peer.
	profileOf []uint32
}

// Of returns the host of a peer.
func (p *Population) Of(peer int) Host { return p.profiles[p.profileOf[peer]] }

// Len is the number of peers.
func (p *Population) Len() int { return len(p.profileOf) }
