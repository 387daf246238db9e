package mesh

import (
	"slices"

	"idlewild/actors"
)

const memorySize = 8

// memory is the latest few distinct addresses, oldest first.
type memory []actors.Addr

func (m *memory) add(addr actors.Addr) {
	if slices.Contains(*m, addr) {
		return
	}
	if len(*m) == memorySize {
		*m = slices.Delete(*m, 0, 1)
	}
	*m = append(*m, addr)
}

func (m *memory) remove(addr actors.Addr) {
	if i := slices.Index(*m, addr); i >= 0 {
		*m = slices.Delete(*m, i, i+1)
	}
}
