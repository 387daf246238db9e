package chord

import (
	"math"
	"slices"
	"testing"
	"time"

	"idlewild/actors"
	"idlewild/actors/overlay"
	"idlewild/actors/overlay/internal/members"
	"idlewild/actors/overlay/internal/survey"
	"idlewild/actors/peertest"
	"idlewild/workloads/churn"
	"idlewild/workloads/dist"
)

// The setting of the paper's section V.
const (
	paperPeers = 1000
	upkeep     = 30 * time.Second
)

func paperConfig() Config {
	return Config{Successors: 20, Iterative: true, Timing: overlay.Timing{Timeout: 500 * time.Millisecond, Tries: 1, Upkeep: upkeep}}
}

func paperWorld(t *testing.T, peers int) *peertest.World {
	return peertest.New(t, peertest.Config{Peers: peers, Network: peertest.Flat(dist.Exponential(50 * time.Millisecond))})
}

func run(world *peertest.World, config Config, plan survey.Plan) *survey.Survey {
	seen := survey.New(New(config, overlay.NewRoll(world.Timeline, world.Seed)), world.Timeline, plan)
	world.Run(seen.Program(), seen.End())
	return seen
}

// row is a row of one of the paper's tables. failed is of 10,000 lookups.
type row struct{ cause, path, timeouts, failed float64 }

func (r row) expect(t *testing.T, seen *survey.Survey) {
	t.Helper()
	failed := 10000 * float64(seen.Wrong+seen.Failed) / float64(seen.Answered+seen.Failed)
	if !(math.Abs(seen.MeanHops()-r.path) <= 0.3) || math.Abs(seen.MeanTimeouts()-r.timeouts) > max(0.15, r.timeouts/4) || failed > 2*r.failed+5 {
		t.Fail()
	}
	t.Logf("%v; the paper has %+v", seen, r)
}

func TestMeanPathIsHalfTheLogarithm(t *testing.T) {
	for _, iterative := range []bool{false, true} {
		config := paperConfig()
		config.Iterative = iterative
		seen := run(peertest.New(t, peertest.Config{Peers: paperPeers}), config, survey.Plan{Each: 10})
		if want := 0.5*math.Log2(paperPeers) - 0.5*math.Log2(20) + 1; !(math.Abs(seen.MeanHops()-want) < 0.15) {
			t.Errorf("iterative %v: %v, want %.2f hops", iterative, seen, want)
		}
	}
}

func crashed(t *testing.T, share float64) *survey.Survey {
	world, config := paperWorld(t, paperPeers), paperConfig()
	config.Frozen = true
	dead := int(share * paperPeers)
	for peer := range uint32(dead) {
		world.Schedule(time.Second, peer, churn.Crash)
	}
	return run(world, config, survey.Plan{Each: 10000 / (paperPeers - dead), From: 2 * time.Second, Over: time.Minute})
}

func TestSimultaneousFailures(t *testing.T) {
	for _, r := range []row{{0, 3.84, 0, 0}, {0.2, 4.22, 1.17, 0}, {0.5, 5.09, 5.10, 0}} {
		r.expect(t, crashed(t, r.cause))
	}
}

// churned has Poisson joins and leaves at the given rate, and one lookup a second once the
// tables have aged. More would clean the askers' own fingers.
func churned(t *testing.T, rate float64, lookups int) *survey.Survey {
	const ageing = 800 * time.Second
	over := time.Duration(lookups) * time.Second
	world := paperWorld(t, 2*paperPeers)
	world.Timeline.Events = world.Timeline.Events[:paperPeers]
	stream, gaps := world.Seed.Stream("churn"), dist.Exponential(time.Duration(float64(time.Second)/rate/2))
	// The first of the peers are live.
	peers, live := make([]churn.Event, 2*paperPeers), paperPeers
	for i := range peers {
		peers[i] = churn.Event{Peer: uint32(i), Incarnation: uint32(1 - i/paperPeers)}
	}
	for at := gaps.Draw(stream); at < ageing+over; at += gaps.Draw(stream) {
		var e *churn.Event
		if stream.Chance(0.5) {
			e, live = &peers[live], live+1
			e.Incarnation, e.Change = e.Incarnation+1, churn.Join
		} else {
			live--
			i := stream.IntN(live + 1)
			peers[i], peers[live] = peers[live], peers[i]
			e = &peers[live]
			e.Change = churn.Leave
		}
		e.At = at
		world.Timeline.Events = append(world.Timeline.Events, *e)
	}
	return run(world, paperConfig(), survey.Plan{Each: lookups / paperPeers, From: ageing, Over: over})
}

func TestLookupsDuringStabilisation(t *testing.T) {
	rows := []row{{0.4, 4.06, 0.46, 15}, {0.05, 3.90, 0.05, 0}}
	if testing.Short() {
		rows = rows[:1]
	}
	for _, r := range rows {
		r.expect(t, churned(t, r.cause, 2000))
	}
}

type fingered struct{ *node }

func (f fingered) Start() { f.Join(func() {}) }

func TestJoinsEndInTheIdealFingers(t *testing.T) {
	const peers = 150
	world, config := peertest.New(t, peertest.Config{Peers: peers, Joins: churn.JoinOver(time.Second)}), paperConfig()
	config.Successors = 8
	net, nodes := New(config, overlay.NewRoll(world.Timeline, world.Seed)), make([]*node, peers)
	world.Run(actors.Program{Protocol: net.Protocol(), NewPeer: func(env *actors.Env) actors.Peer {
		n := net.NewRouter(env).(*node)
		nodes[env.Self().Peer()] = n
		return fingered{n}
	}}, 30*upkeep)
	var all []overlay.Contact
	for _, n := range nodes {
		all = append(all, n.Self())
	}
	for _, n := range nodes {
		for _, finger := range n.idealFingers(members.Sort(all)) {
			if !slices.Contains(n.fingers, finger) {
				t.Fatalf("%v has the fingers %v, without %v", n.Self(), n.fingers, finger)
			}
		}
	}
}
