package chord

import (
	"slices"
	"time"

	"idlewild/actors"
	"idlewild/actors/overlay"
)

func (n *node) Join(joined func()) {
	if n.joined || len(n.contacts) == 0 {
		n.begin(joined)
		return
	}
	n.enter(0, joined)
}

// enter looks up the node's own id through one contact after another.
func (n *node) enter(failures int, joined func()) {
	retry := func() {
		var pause time.Duration
		if laps := (failures + 1) / len(n.contacts); laps > 0 {
			pause = actors.Backoff{First: n.config.Timeout, Longest: n.config.Silence(lookupPatience)}.Pause(n.env, laps)
		}
		n.env.After(pause, func() { n.enter(failures+1, joined) })
	}
	n.lookupThrough(n.contacts[failures%len(n.contacts)], n.self.ID, func(answer found, ok bool) {
		if !ok {
			retry()
			return
		}
		n.settleBefore(answer.Owner, joined, retry)
	})
}

// settleBefore takes successor's place as the owner of the node's keys, or moves on to a newcomer
// that got there first.
func (n *node) settleBefore(successor overlay.Contact, joined, retry func()) {
	ask(n, successor.Addr, stabilise{ID: n.self.ID, Joining: true}, func(reply neighbours, ok bool) {
		switch {
		case !ok:
			retry()
		case n.precedes(reply.Predecessor, successor):
			n.settleBefore(reply.Predecessor, joined, retry)
		default:
			if reply.Predecessor != n.self {
				n.predecessor = reply.Predecessor
			}
			n.setSuccessors(successor, reply.Successors)
			for _, finger := range reply.Fingers {
				n.offerFinger(finger)
			}
			n.begin(joined)
			n.buildFingers(idBits - 1)
		}
	})
}

func (n *node) begin(joined func()) {
	n.joined = true
	n.changed()
	n.startUpkeep()
	for _, request := range n.held {
		request.resume()
	}
	n.held = nil
	joined()
}

type heldRequest struct {
	at     time.Duration
	resume func()
}

// hold keeps a request until the node has joined, for as long as anyone may still wait for it.
func (n *node) hold(resume func()) {
	now := n.env.Now()
	n.held = slices.DeleteFunc(n.held, func(r heldRequest) bool { return now-r.at > n.config.Silence(lookupPatience) })
	n.held = append(n.held, heldRequest{at: now, resume: resume})
}

func (n *node) Leave() {
	if len(n.successors) == 0 {
		return
	}
	farewell := goodbye{Predecessor: n.predecessor, Successors: n.successors}
	actors.Send(n.env, n.successors[0].Addr, farewell)
	if n.predecessor.Known() && n.predecessor != n.successors[0] {
		actors.Send(n.env, n.predecessor.Addr, farewell)
	}
}

func (n *node) onGoodbye(from actors.Addr, farewell goodbye) {
	if !n.joined {
		n.hold(func() { n.onGoodbye(from, farewell) })
		return
	}
	if n.predecessor.Addr == from && farewell.Predecessor != n.self {
		n.predecessor = farewell.Predecessor
	}
	if len(n.successors) > 0 && n.successors[0].Addr == from && farewell.Successors[0] != n.self {
		n.setSuccessors(farewell.Successors[0], farewell.Successors[1:])
	}
	n.forget(from)
	n.changed()
}
