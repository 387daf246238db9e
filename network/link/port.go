package link

import (
	"time"

	"idlewild/workloads/random"
	"idlewild/workloads/units"
)

// Port is the changing state of one peer's access link. Only that peer's events touch it, in the
// order of their times.
type Port struct {
	up, down queue
	// stream decides the loss and the random delay of what this peer sends.
	stream random.Stream
}

// queue is one direction of a link, which sends messages one after another.
type queue struct {
	bandwidth units.Bandwidth
	freeAt    time.Duration
}

func (q *queue) pass(now time.Duration, size units.Size) (wait, done time.Duration) {
	start := max(now, q.freeAt)
	q.freeAt = min(start+q.bandwidth.Time(size), units.Forever)
	return start - now, q.freeAt
}

// NewPort returns the idle link of a peer.
func (n *Network) NewPort(peer uint32) Port {
	stream := n.seed.Nth(uint64(peer))
	up := max(n.config.Uplink.Draw(&stream), slowestLink)
	down := max(n.config.Downlink.Draw(&stream), slowestLink)
	return Port{up: queue{bandwidth: up}, down: queue{bandwidth: down}, stream: stream}
}

// Passage is a message's way from its sender to the receiver's downlink.
type Passage struct {
	// Wait is the time spent behind other messages on the uplink.
	Wait    time.Duration
	Arrival time.Duration
	Lost    bool
	// Raised says that the delay was below network.min_delay.
	Raised bool
}

// Send charges a message to the uplink of port, which is that of peer from.
func (n *Network) Send(port *Port, now time.Duration, from, to uint32, size units.Size) Passage {
	wait, sent := port.up.pass(now, size)
	delay := n.delay(from, to, &port.stream)
	passage := Passage{
		Wait:    wait,
		Arrival: sent + max(delay, n.least),
		Lost:    n.config.Loss > 0 && port.stream.Chance(float64(n.config.Loss)),
		Raised:  delay < n.config.MinDelay,
	}
	for _, spell := range n.spells {
		if spell.From <= now && now < spell.Until {
			spell.apply(&passage, from, to, &port.stream)
		}
	}
	return passage
}

// Receive charges a message that arrives now to the downlink.
func (p *Port) Receive(now time.Duration, size units.Size) (wait, delivery time.Duration) {
	return p.down.pass(now, size)
}
