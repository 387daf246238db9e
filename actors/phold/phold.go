// Package phold is the usual benchmark of parallel simulators: a fixed number of messages, each of
// which is passed on to a random peer whenever it arrives. It measures the engine and nothing else.
package phold

import "idlewild/actors"

// Protocol lists the one message.
var Protocol = actors.Protocol{actors.OnMessage((*peer).onToken)}

// token is 40 bytes as msgpack, as long as each field keeps its top bit.
type token struct {
	Hops, Origin, Serial, Trail uint64
	Tag                         uint16
}

// peer passes tokens on.
type peer struct {
	env             *actors.Env
	peers, inFlight uint32
}

// New returns a peer that starts inFlight tokens. The benchmark's one piece of common knowledge is
// that the peers are numbered up to peers, of which there must be two.
func New(env *actors.Env, peers, inFlight int) actors.Peer {
	return &peer{env: env, peers: uint32(peers), inFlight: uint32(inFlight)}
}

// Start implements actors.Peer.
func (p *peer) Start() {
	const wide = 1 << 63
	for serial := range uint64(p.inFlight) {
		p.pass(token{Hops: wide, Origin: wide | uint64(p.env.Self()), Serial: wide | serial, Trail: wide, Tag: 1 << 15})
	}
}

func (p *peer) onToken(from actors.Addr, t token) {
	t.Hops++
	t.Trail ^= uint64(from)
	p.pass(t)
}

func (p *peer) pass(t token) { actors.Send(p.env, actors.RandomHost(p.env, int(p.peers)), t) }
