package ring

import (
	"slices"
	"time"

	"idlewild/actors"
	"idlewild/workloads/random"
)

func (n *Node) onFind(caller actors.Caller[ack], request find) {
	n.serve(request.Purpose, caller.Addr)
	if !n.joined {
		n.hold(func() { n.onFind(caller, request) })
		return
	}
	reply(n, request.Purpose, caller, ack{})
	if n.seen.add(request.fingerprint(), n.env.Now(), n.config.Silence(3)) {
		n.route(request)
	}
}

// route passes a lookup on, and takes another way if the next hop does not acknowledge it.
func (n *Node) route(request find) {
	step := n.table.Next(request.Query)
	if step.To == n.self {
		n.answer(request)
		return
	}
	if request.Hops == mostSteps || request.Timeouts == mostSteps {
		return
	}
	onward := request
	onward.Hops, onward.Closing = request.Hops+step.hops(), step.Closing
	n.forward(request, onward, step.To.Addr, n.tries(step))
}

func (n *Node) forward(request, onward find, to actors.Addr, tries int) {
	n.count(request.Purpose)
	hops, closing := onward.Hops, onward.Closing
	actors.Call(n.env, to, onward, n.config.Timeout, func(_ ack, ok bool) {
		if ok {
			return
		}
		again := request
		if tries > 1 {
			again.Hops, again.Closing = hops, closing
			n.forward(request, again, to, tries-1)
			return
		}
		// Where tables are repaired, later hops had better see for themselves: the silence may be
		// this node's own link, and an heir must forget the dead before it owns their keys.
		if again.Timeouts++; n.config.Frozen {
			again.Query = again.avoiding(to)
		}
		n.missed(to)
		n.route(again)
	})
}

// answer repeats itself until it is acknowledged, but only where messages can be lost.
func (n *Node) answer(request find) {
	result := found{Owner: n.self, Hops: request.Hops, Timeouts: request.Timeouts}
	if n.config.Tries == 1 || request.Asker.Addr == n.self.Addr {
		reply(n, request.Purpose, request.Asker, result)
		return
	}
	sure := sureAnswer{Purpose: request.Purpose, Asker: request.Asker, Result: result}
	call(n, request.Purpose, request.Asker.Addr, sure, n.config.Tries, func(ack, bool) {})
}

func (n *Node) onSureAnswer(caller actors.Caller[ack], m sureAnswer) {
	reply(n, m.Purpose, caller, ack{})
	m.Asker.Reply(n.env, m.Result)
}

func (f find) fingerprint() uint64 {
	mixed := random.Mix(uint64(f.Asker.Addr)) ^ uint64(f.Asker.Token)
	if f.Closing {
		return ^mixed
	}
	return mixed
}

// sightings are the lookups that a node has passed on lately, oldest first. Each lost
// acknowledgement makes a second copy of a lookup, and on a long route copies would multiply.
type sightings []sighting

type sighting struct {
	fingerprint uint64
	at          time.Duration
}

// add reports whether the lookup is new.
func (s *sightings) add(fingerprint uint64, now, memory time.Duration) bool {
	const most = 64
	stale := max(0, len(*s)+1-most)
	for stale < len(*s) && now-(*s)[stale].at > memory {
		stale++
	}
	*s = slices.Delete(*s, 0, stale)
	if slices.ContainsFunc(*s, func(old sighting) bool { return old.fingerprint == fingerprint }) {
		return false
	}
	*s = append(*s, sighting{fingerprint, now})
	return true
}
