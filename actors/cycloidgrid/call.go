package cycloidgrid

import (
	"time"

	"idlewild/actors"
)

// terms say how a request is made, and which counter its messages go to.
type terms struct {
	counter *actors.Counter
	timeout time.Duration
	tries   int
}

// insist is for a peer whose loss would be costly to assume. It takes up to Grid.Patience.
func (p *peer) insist(counter *actors.Counter) terms {
	return terms{counter: counter, timeout: p.grid.Timeout, tries: p.grid.Tries + 1}
}

// count leaves out what stays on the peer's own machine, as the engine does.
func (p *peer) count(counter *actors.Counter, other actors.Addr, messages int64) {
	if other.Peer() != p.env.Self().Peer() {
		counter.Add(p.env, messages)
	}
}

// call is actors.Retry that counts the messages, and times the try that is answered.
func call[Q, R any](p *peer, t terms, to actors.Addr, request Q, done func(reply R, roundTrip time.Duration, ok bool)) {
	var sent time.Duration
	before := func(env *actors.Env) {
		sent = env.Now()
		p.count(t.counter, to, 1)
	}
	actors.RetryWith(p.env, to, request, t.timeout, t.tries, before, func(reply R, ok bool) {
		if ok {
			p.count(t.counter, to, 1)
		}
		done(reply, p.env.Now()-sent, ok)
	})
}

func send[M any](p *peer, counter *actors.Counter, to actors.Addr, message M) {
	p.count(counter, to, 1)
	actors.Send(p.env, to, message)
}

func reply[R any](p *peer, counter *actors.Counter, to actors.Caller[R], message R) {
	p.count(counter, to.Addr, 1)
	to.Reply(p.env, message)
}

// ping finds out whether a peer is there.
func (p *peer) ping(counter *actors.Counter, to actors.Addr, done func(alive bool)) {
	call(p, p.insist(counter), to, ping{}, func(pong ack, roundTrip time.Duration, ok bool) {
		if ok {
			p.observe(pong.Place, roundTrip)
		}
		done(ok)
	})
}

func (p *peer) onPing(caller actors.Caller[ack], _ ping) { caller.Reply(p.env, p.ack(true)) }
