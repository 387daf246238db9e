package chord

import (
	"idlewild/actors"
	"idlewild/actors/overlay"
)

var protocol = actors.Protocol{
	actors.OnRequest((*node).onFind),
	actors.Replies[found](),
	actors.OnRequest((*node).onSureAnswer),
	actors.OnRequest((*node).onStabilise),
	actors.OnRequest((*node).onOwns),
	actors.OnMessage((*node).onIntroduction),
	actors.OnMessage((*node).onSuccessors),
	actors.OnMessage((*node).onGoodbye),
	overlay.LookupLatency,
}

// find travels towards the owner of Key, which answers Asker. Each hop answers its sender with ack.
type find struct {
	Key            overlay.ID
	Asker          actors.Caller[found]
	Hops, Timeouts uint8
	// Last says that the sender takes the receiver for the owner.
	Last bool
}

type ack struct{}

type found struct {
	Owner          overlay.Contact
	Hops, Timeouts uint8
}

type sureAnswer struct {
	Asker  actors.Caller[found]
	Result found
}

// stabilise offers its sender as the receiver's predecessor, and asks for its neighbours.
type stabilise struct {
	ID      overlay.ID
	Joining bool
}

type neighbours struct {
	// Predecessor is the one from before the request.
	Predecessor overlay.Contact
	Successors  []overlay.Contact
	// Fingers are given to a newcomer only.
	Fingers []overlay.Contact
}

// owns asks whether the receiver owns Key. It also serves to see whether a peer lives.
type owns struct{ Key overlay.ID }

type ownership struct{ Owns bool }

// introduction tells the sender's former predecessor who has come between them.
type introduction struct{ Newcomer overlay.Contact }

// successors tells the sender's predecessor that a newcomer has changed the sender's list.
type successors struct{ List []overlay.Contact }

// goodbye goes to both neighbours of a peer that leaves.
type goodbye struct {
	Predecessor overlay.Contact
	Successors  []overlay.Contact
}
