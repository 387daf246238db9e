package chord

import (
	"math"

	"idlewild/actors"
	"idlewild/actors/overlay"
)

// lookupPatience is how many silent peers' time the asker waits for its answer.
const lookupPatience = 16

func (n *node) Lookup(key overlay.ID, done func(overlay.Route, bool)) {
	began := n.env.Now()
	n.lookup(key, func(answer found, ok bool) {
		if ok {
			overlay.LookupLatency.Record(n.env, n.env.Now()-began)
		}
		done(overlay.Route{Owner: answer.Owner, Hops: int(answer.Hops), Timeouts: int(answer.Timeouts)}, ok)
	})
}

func (n *node) lookup(key overlay.ID, done func(found, bool)) {
	request := n.newFind(key, done)
	if !n.joined {
		n.hold(func() { n.route(request) })
		return
	}
	n.route(request)
}

// lookupThrough lets another peer start the lookup, which fails at once if that peer is silent.
func (n *node) lookupThrough(via actors.Addr, key overlay.ID, done func(found, bool)) {
	request := n.newFind(key, done)
	ask(n, via, request, func(_ ack, ok bool) {
		if !ok && n.env.Cancel(request.Asker.Token) {
			done(found{}, false)
		}
	})
}

func (n *node) newFind(key overlay.ID, done func(found, bool)) find {
	return find{Key: key, Asker: actors.Expect(n.env, n.config.Silence(lookupPatience), done)}
}

func (n *node) onFind(caller actors.Caller[ack], request find) {
	if !n.joined {
		n.hold(func() { n.onFind(caller, request) })
		return
	}
	caller.Reply(n.env, ack{})
	n.route(request)
}

func (n *node) route(request find) {
	next, last := n.nextHop(request.Key, request.Last)
	if next == n.self {
		n.answer(request.Asker, found{Owner: n.self, Hops: request.Hops, Timeouts: request.Timeouts})
		return
	}
	if request.Hops == math.MaxUint8 || request.Timeouts == math.MaxUint8 {
		return
	}
	onward := request
	onward.Hops, onward.Last = request.Hops+1, last
	actors.Retry(n.env, next.Addr, onward, n.config.Timeout, n.config.Tries, func(_ ack, ok bool) {
		if !ok {
			n.suspect(next.Addr)
			again := request
			again.Timeouts++
			n.route(again)
		}
	})
}

// answer repeats itself until it is acknowledged, but only where messages can be lost.
func (n *node) answer(asker actors.Caller[found], result found) {
	if n.config.Tries == 1 {
		asker.Reply(n.env, result)
		return
	}
	actors.Retry(n.env, asker.Addr, sureAnswer{Asker: asker, Result: result}, n.config.Timeout, n.config.Tries, func(ack, bool) {})
}

func (n *node) onSureAnswer(caller actors.Caller[ack], m sureAnswer) {
	caller.Reply(n.env, ack{})
	m.Asker.Reply(n.env, m.Result)
}

// nextHop returns where a lookup goes from here, and whether that should be the key's owner.
// A node that was wrongly taken for the owner passes the lookup back to its predecessor, so the
// answer is right even while other nodes' lists are out of date.
func (n *node) nextHop(key overlay.ID, takenForOwner bool) (next overlay.Contact, last bool) {
	sure := takenForOwner || n.predecessor.Known() || key == n.self.ID
	switch {
	case len(n.successors) == 0, sure && n.Owns(key):
		return n.self, true
	case takenForOwner:
		return n.predecessor, true
	}
	distance := n.distance(key)
	if next = n.successors[len(n.successors)-1]; distance <= n.distance(next.ID) {
		for _, successor := range n.successors {
			if distance <= n.distance(successor.ID) {
				return successor, true
			}
		}
	}
	for i := len(n.fingers) - 1; i >= 0 && n.distance(n.fingers[i].ID) > n.distance(next.ID); i-- {
		if finger := n.fingers[i]; n.distance(finger.ID) <= distance {
			return finger, finger.ID == key
		}
	}
	return next, false
}
