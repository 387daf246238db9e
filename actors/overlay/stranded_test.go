package overlay_test

import (
	"testing"
	"time"

	"idlewild/actors"
	"idlewild/actors/overlay"
	"idlewild/actors/peertest"
	"idlewild/workloads/churn"
)

func TestAStrandedNewcomerEntersThroughThePeerThatAsksIt(t *testing.T) {
	const founders, peers, late = 6, 30, 100 * upkeep
	world := peertest.New(t, peertest.Config{Peers: peers})
	world.Timeline.Events = world.Timeline.Events[:founders]
	join := func(at time.Duration, peer uint32) {
		world.Timeline.Events = append(world.Timeline.Events, churn.Event{At: at, Peer: peer, Incarnation: 1, Change: churn.Join})
	}
	stranded := actors.NewAddr(founders, 1)
	join(time.Second, founders)
	for _, contact := range overlay.NewRoll(world.Timeline, world.Seed).Contacts(stranded) {
		world.Schedule(time.Second+1, contact.Peer(), churn.Crash)
	}
	for peer := uint32(founders + 1); peer < peers; peer++ {
		join(late+time.Duration(peer)*upkeep, peer)
	}
	net, neighbours := variants[0].build(world, timingOf(world)), -1
	world.Run(actors.Program{Protocol: net.Protocol(), NewPeer: func(env *actors.Env) actors.Peer {
		router := net.NewRouter(env)
		return peertest.Script(func() {
			router.Join(func() {
				if env.Self() == stranded {
					neighbours = len(router.Neighbours())
				}
			})
		})
	}}, 2*late)
	if neighbours <= 0 {
		t.Errorf("it got in with %d neighbours", neighbours)
	}
}
