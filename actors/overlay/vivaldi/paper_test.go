package vivaldi

import (
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"idlewild/actors"
	"idlewild/actors/overlay"
	"idlewild/actors/peertest"
	"idlewild/workloads/churn"
	"idlewild/workloads/random"
)

const ms = time.Millisecond

func TestOneSampleFollowsThePapersFormulas(t *testing.T) {
	c := Coordinate{X: 0.03, Y: 0.04, Height: 0.02, Doubt: 0.6}
	remote := Coordinate{Height: 0.03, Doubt: 0.2}
	if got := c.RoundTrip(remote); got != 100*ms {
		t.Fatalf("the prediction is %v", got)
	}
	// The weight is 0.75, so c moves 0.25 * 0.75 * 100 ms along (0.3, 0.4, 0.5).
	c.Observe(remote, 200*ms, nil)
	want := Coordinate{X: 0.035625, Y: 0.0475, Height: 0.029375, Doubt: 0.5*0.1875 + 0.6*0.8125}
	if math.Abs(c.X-want.X)+math.Abs(c.Y-want.Y)+math.Abs(c.Height-want.Height)+math.Abs(c.Doubt-want.Doubt) > 1e-12 {
		t.Errorf("got %+v, want %+v", c, want)
	}
}

func TestPeersAtOnePointPartInRandomDirections(t *testing.T) {
	stream, quadrants := random.Seed(1).Stream(""), map[[2]bool]int{}
	for range 400 {
		c := Origin()
		c.Observe(Origin(), 80*ms, stream)
		if moved := length(c.X, c.Y); math.Abs(moved-0.01) > 1e-4 {
			t.Fatalf("moved %v s, want an eighth of the round trip", moved)
		}
		quadrants[[2]bool{c.X > 0, c.Y > 0}]++
	}
	for quadrant, n := range quadrants {
		if n > 130 {
			t.Errorf("%d of 400 went to %v", n, quadrant)
		}
	}
}

func TestNoSampleSpoilsACoordinate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		stream, pair := random.Seed(1).Stream(""), [2]Coordinate{Origin(), Origin()}
		for i, sample := range rapid.SliceOf(rapid.Int64Range(-1, int64(time.Hour))).Draw(t, "samples") {
			c := &pair[i%2]
			c.Observe(pair[1-i%2], time.Duration(sample), stream)
			if sound := c.Height > 0 && c.Doubt > 0 && c.Doubt <= 1 && length(c.X, c.Y) < 1e9; !sound {
				t.Fatalf("the coordinate is %+v", *c)
			}
		}
	})
}

func TestHeightsRecoverAccessLinks(t *testing.T) {
	stream := random.Seed(1).Stream("")
	truth, found := make([]Coordinate, 60), make([]Coordinate, 60)
	for i := range truth {
		truth[i] = Coordinate{X: 0.1 * stream.Float64(), Y: 0.1 * stream.Float64(), Height: 0.03 * stream.Float64()}
		found[i] = Origin()
	}
	for range 200_000 {
		if a, b := stream.IntN(len(truth)), stream.IntN(len(truth)); a != b {
			found[a].Observe(found[b], truth[a].RoundTrip(truth[b]), stream)
		}
	}
	for i := range truth {
		if math.Abs(found[i].Height-truth[i].Height) > 0.001 {
			t.Errorf("peer %d has the height %v, want %v", i, found[i].Height, truth[i].Height)
		}
	}
}

func TestTheNearestStayAndOthersGiveWay(t *testing.T) {
	n := neighbours{limit: 4, near: 2}
	for stranger := actors.Addr(100); stranger < 200; stranger++ {
		n.add(stranger)
		n.add(1 + stranger%2)
		addr := n.next()
		n.answered(addr, time.Duration(addr)*ms)
	}
	latest := slices.ContainsFunc(n.all, func(other neighbour) bool { return other.addr > 190 })
	if len(n.all) != 4 || n.find(1) < 0 || n.find(2) < 0 || !latest {
		t.Errorf("the neighbours are %v", n.all)
	}
}

type known struct{ Neighbours []actors.Addr }

type watched struct{ *Prober }

func (w watched) Snapshot() {
	var record known
	for _, other := range w.neighbours.all {
		record.Neighbours = append(record.Neighbours, other.addr)
	}
	actors.Emit(w.env, record)
}

func TestNeighboursAreLearnedAndTheDeadForgotten(t *testing.T) {
	const peers, survivors = 40, 20
	world := peertest.New(t, peertest.Config{Peers: peers, Seed: 1})
	for peer := uint32(survivors); peer < peers; peer++ {
		world.Schedule(time.Minute, peer, churn.Crash)
	}
	roll := overlay.NewRoll(world.Timeline, world.Seed)
	config := &Config{Period: time.Second, Timeout: 100 * ms, Tries: 2, Neighbours: 12, Near: 4}
	seen := 0
	world.Run(actors.Program{
		Protocol: actors.Protocol{Protocol, actors.OnRecord(func(_ time.Duration, from actors.Addr, record known) {
			seen++
			stray := func(addr actors.Addr) bool { return addr == from || addr.Peer() >= survivors }
			if len(record.Neighbours) != config.Neighbours || slices.ContainsFunc(record.Neighbours, stray) {
				t.Errorf("%v knows %v", from, record.Neighbours)
			}
		})},
		NewPeer: func(env *actors.Env) actors.Peer { return watched{NewProber(env, config, roll.Contacts(env.Self()))} },
	}, 4*time.Minute)
	if seen != survivors {
		t.Errorf("%d snapshots", seen)
	}
}
