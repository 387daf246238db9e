package link

import (
	"slices"
	"time"

	"idlewild/workloads/units"
)

// sampled is how many peers, or pairs of them, stand for all in an estimate.
const sampled = 1000

// Timeout is how long to wait for the answer to a small request: one and a half of the slowest
// round trips, with room for a queue of small messages on slow links.
func (n *Network) Timeout() time.Duration {
	const queued, slowShare, rare = 16 << 10, 0.01, 1 - 1e-6
	var ups, downs []units.Bandwidth
	for peer := range uint32(min(n.peers, sampled)) {
		port := n.NewPort(peer)
		up, down := port.Spare()
		ups, downs = append(ups, up), append(downs, down)
	}
	slices.Sort(ups)
	slices.Sort(downs)
	slow := int(slowShare * float64(len(ups)))
	queues := ups[slow].Time(queued).Seconds() + downs[slow].Time(queued).Seconds()
	return min(units.Seconds(3*(n.most.Seconds()+n.jitter.Quantile(rare).Seconds())+queues), longestDelay)
}

// Tries is how often to send a request before silence means that its receiver is gone: enough that
// loss alone explains it less than once in 10,000 times.
func (n *Network) Tries() int {
	const doubt, mostTries = 1e-4, 16
	var worst units.Share
	stream := n.seed.Stream("tries")
	for range sampled {
		worst = max(worst, n.loss(uint32(stream.IntN(n.peers)), uint32(stream.IntN(n.peers))))
	}
	delivered := 1 - float64(worst)
	failure := 1 - delivered*delivered
	tries := 1
	for chance := failure; chance > doubt && tries < mostTries; chance *= failure {
		tries++
	}
	return tries
}
