package mesh

import (
	"math"
	"testing"
	"time"

	"idlewild/actors"
	"idlewild/actors/overlay"
	"idlewild/actors/peertest"
	"idlewild/workloads/churn"
)

var timing = overlay.Timing{Timeout: 100 * time.Millisecond, Tries: 1, Upkeep: time.Second}

type member struct{ *Node }

func (m member) Start() { m.Join() }

func run(world *peertest.World, degree int, duration time.Duration) *Audit {
	m, audit := New(Config{Degree: degree, Timing: timing}, world.Timeline, world.Seed), new(Audit)
	world.Run(actors.Program{
		Protocol: actors.Protocol{Protocol, audit.Rule()},
		NewPeer:  func(env *actors.Env) actors.Peer { return member{m.NewNode(env, Hooks{})} },
	}, duration)
	return audit
}

func expectWhole(t *testing.T, audit *Audit, live, least, most int) {
	t.Helper()
	groups := audit.Groups()
	if len(groups) != 1 || len(groups[0]) != live || !audit.Converged() {
		t.Fatalf("%d groups, the largest of %d peers; converged: %v", len(groups), len(groups[0]), audit.Converged())
	}
	for _, addr := range groups[0] {
		if degree := audit.Degree(addr); degree < least || degree > most {
			t.Errorf("%v has %d neighbours", addr, degree)
		}
	}
}

func TestFoundersStartConnected(t *testing.T) {
	for degree := 2; degree <= 5; degree++ {
		expectWhole(t, run(peertest.New(t, peertest.Config{Peers: 200}), degree, 1), 200, max(2, degree-2), degree)
	}
}

func TestNewcomersGetTheirNeighbours(t *testing.T) {
	world := peertest.New(t, peertest.Config{Peers: 200, Joins: churn.JoinOver(5 * time.Second)})
	expectWhole(t, run(world, 4, 20*time.Second), 200, 4, 10)
}

func TestSurvivorsReplaceTheirLinks(t *testing.T) {
	for _, change := range []churn.Change{churn.Crash, churn.Leave} {
		lose := func() *peertest.World {
			world := peertest.New(t, peertest.Config{Peers: 200})
			for peer := range uint32(80) {
				world.Schedule(5*time.Second, peer, change)
			}
			return world
		}
		if run(lose(), 4, 5*time.Second+time.Millisecond).Converged() {
			t.Error("the audit overlooks links to peers that have gone")
		}
		expectWhole(t, run(lose(), 4, 30*time.Second), 120, 4, 10)
	}
}

func TestWalksDoNotFavourTheWellLinked(t *testing.T) {
	const leaves, walks = 8, 9000
	world := peertest.New(t, peertest.Config{Peers: 1})
	ended := 0
	world.Run(actors.Program{
		Protocol: actors.Protocol{actors.OnRecord(func(_ time.Duration, _ actors.Addr, atHub int) { ended = atHub })},
		NewPeer: func(env *actors.Env) actors.Peer {
			return peertest.Script(func() {
				m := &Mesh{Config: Config{Degree: 4}}
				hub, leaf := &Node{env: env, mesh: m}, &Node{env: env, mesh: m, neighbours: []actors.Addr{1}}
				for range leaves {
					hub.neighbours = append(hub.neighbours, 2)
				}
				atHub, other := 0, map[*Node]*Node{hub: leaf, leaf: hub}
				for range walks {
					at := hub
					for next, left := at.Walk(seekSteps); next != 0; next, left = at.Walk(left) {
						at = other[at]
					}
					if at == hub {
						atHub++
					}
				}
				actors.Emit(env, atHub)
			})
		},
	}, time.Second)
	if math.Abs(float64(ended)-walks/(leaves+1)) > 120 {
		t.Errorf("%d of %d walks on a star of %d peers end at its hub", ended, walks, leaves+1)
	}
}
