package chord

import (
	"slices"

	"idlewild/actors"
	"idlewild/workloads/random"
)

// roundsPerContact is how seldom a node looks itself up through a bootstrap contact. Those mostly
// live, so each such probe costs a whole lookup.
const roundsPerContact = 8

func (n *node) startUpkeep() {
	n.round = uint32(n.env.Rand().IntN(roundsPerContact * maxLost))
	n.nextFinger = uint8(n.env.Rand().IntN(idBits))
	n.env.After(random.Below(n.env.Rand(), n.config.Upkeep), n.upkeep)
}

func (n *node) upkeep() {
	n.env.After(actors.Around(n.env, n.config.Upkeep), n.upkeep)
	n.round++
	n.stabiliseSuccessor()
	n.refreshFinger()
	if len(n.contacts) > 0 && n.round%roundsPerContact == 0 {
		n.probe(n.contacts[int(n.round/roundsPerContact)%len(n.contacts)])
	} else if len(n.lost) > 0 {
		n.probe(n.lost[int(n.round)%len(n.lost)])
	}
}

// probe looks up the node's own id through via. Any other owner is in a ring that lacks this node.
func (n *node) probe(via actors.Addr) {
	n.lookupThrough(via, n.self.ID, func(answer found, ok bool) {
		if !ok {
			return
		}
		n.lost = slices.DeleteFunc(n.lost, func(addr actors.Addr) bool { return addr == via })
		if answer.Owner != n.self {
			n.stabiliseWith(answer.Owner)
		}
	})
}
