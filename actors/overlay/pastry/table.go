package pastry

import (
	"math/bits"
	"time"

	"idlewild/actors"
	"idlewild/actors/overlay"
	"idlewild/actors/overlay/internal/ring"
)

const (
	idBits    = 64
	digitBits = 4
	columns   = 1 << digitBits
)

// node is one peer's part of the overlay. Its leaf set is the ring's two lists.
type node struct {
	ring.Node
	// rows[r][c] shares r digits with the node, and has c as its next.
	rows []row
	// repairing has a bit for each row that is being mended.
	repairing uint16
	// newcomer is set from the node's join until its first round.
	newcomer bool
}

type row [columns]entry

type entry struct {
	overlay.Contact
	// roundTrip is 0 until it has been measured.
	roundTrip time.Duration
}

func digit(id overlay.ID, place int) int {
	return int(id << (place * digitBits) >> (idBits - digitBits))
}

// shared returns the length of two ids' common prefix, in digits.
func shared(a, b overlay.ID) int { return bits.LeadingZeros64(uint64(a^b)) / digitBits }

// firstWith returns the least id that has r digits of id and then column.
func firstWith(id overlay.ID, r, column int) overlay.ID {
	rest := idBits - r*digitBits
	return id>>rest<<rest | overlay.ID(column)<<(rest-digitBits)
}

// depth is the number of rows in use. Keys that share more digits lie within the leaf set.
func (n *node) depth() (rows int) {
	for _, side := range []ring.Side{ring.Ahead, ring.Behind} {
		if leaves := n.List(side); len(leaves) > 0 {
			rows = max(rows, shared(n.Self().ID, leaves[len(leaves)-1].ID)+1)
		}
	}
	return rows
}

// slot returns the entry that id fits, which is valid until the next call. id is not the node's own.
func (n *node) slot(id overlay.ID) *entry {
	r := shared(n.Self().ID, id)
	for len(n.rows) <= r {
		n.rows = append(n.rows, row{})
	}
	return &n.rows[r][digit(id, r)]
}

// contacts returns the entries of the rows from first to before end.
func (n *node) contacts(first, end int) (found []overlay.Contact) {
	for r := first; r < min(end, len(n.rows)); r++ {
		for _, e := range &n.rows[r] {
			if e.Known() {
				found = append(found, e.Contact)
			}
		}
	}
	return found
}

// Links implements ring.Table.
func (n *node) Links() []overlay.Contact { return n.contacts(0, len(n.rows)) }

// Offer implements ring.Table.
func (n *node) Offer(c overlay.Contact) {
	if c.ID != n.Self().ID && !n.slot(c.ID).Known() {
		*n.slot(c.ID) = entry{Contact: c}
	}
}

// Forget implements ring.Table.
func (n *node) Forget(addr actors.Addr) bool {
	for r := range n.rows {
		for column, e := range &n.rows[r] {
			if e.Addr == addr {
				n.rows[r][column] = entry{}
				n.repair(r)
				return true
			}
		}
	}
	return false
}
