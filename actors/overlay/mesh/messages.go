package mesh

import "idlewild/actors"

// hello asks for a link, or whether one still stands.
type hello struct {
	// Sought says that the receiver asked for a neighbour, so a refusal need not find another.
	Sought bool
}

type welcome struct {
	Linked bool
	// Other is a random neighbour of the sender, or zero.
	Other actors.Addr
}

// seek walks the mesh. The peer at which it ends says hello to the seeker.
type seek struct {
	Seeker actors.Addr
	Steps  int
}

type goodbye struct{}
