package cycloidgrid

import (
	"idlewild/workloads/hosts"
	"idlewild/workloads/jobs"
	"idlewild/workloads/units"
)

// Classes is the number of branches at each level of the tree.
const Classes = 4

// Cluster is a leaf of the tree, from 0 to 1,023. Its digits in base 4 are, from the highest, the
// classes of speed, memory, disk, operating system and processor.
type Cluster uint16

// Tree is the decision tree. It holds the least value of each class but the first, in rising order.
// The classes of systems are Windows, Linux, macOS and the rest; of processors Intel, AMD, ARM and the rest.
type Tree struct {
	Speed        [Classes - 1]units.Capacity
	Memory, Disk [Classes - 1]units.Size
}

// Of returns a host's cluster.
func (t *Tree) Of(h hosts.Host) Cluster {
	var c Cluster
	for _, class := range [...]Cluster{
		classOf(t.Speed, h.Capacity), classOf(t.Memory, h.Memory), classOf(t.Disk, h.Disk), familyOf(h.OS), familyOf(h.Vendor),
	} {
		c = c*Classes + class
	}
	return c
}

// admits reports whether a cluster can hold a host that meets the needs.
func (t *Tree) admits(c Cluster, n jobs.Needs) bool {
	digit := func(place int) Cluster { return c >> (2 * place) % Classes }
	return digit(4) >= classOf(t.Speed, n.Capacity) && digit(3) >= classOf(t.Memory, n.Memory) && digit(2) >= classOf(t.Disk, n.Disk) &&
		(n.OS == hosts.UnknownOS || digit(1) == familyOf(n.OS)) && (n.Vendor == hosts.UnknownVendor || digit(0) == familyOf(n.Vendor))
}

func classOf[T units.Capacity | units.Size](edges [Classes - 1]T, value T) (class Cluster) {
	for _, edge := range edges {
		if value >= edge {
			class++
		}
	}
	return class
}

// familyOf counts the unknown family, which is 0, to the rest.
func familyOf[T hosts.OS | hosts.Vendor](family T) Cluster {
	return (Cluster(family) + Classes - 1) % Classes
}
