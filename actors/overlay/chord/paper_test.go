package chord

import (
	"cmp"
	"math"
	"slices"
	"testing"
	"time"

	"idlewild/actors"
	"idlewild/actors/overlay"
	"idlewild/actors/peertest"
	"idlewild/workloads/churn"
	"idlewild/workloads/dist"
)

const upkeep = 30 * time.Second

type member struct {
	*node
	lookupsAt time.Duration
}

type (
	looked struct {
		Key   overlay.ID
		Route overlay.Route
		OK    bool
	}
	tables struct {
		Predecessor         overlay.Contact
		Successors, Fingers []overlay.Contact
	}
)

func (m member) Start() {
	m.Join(func() {})
	m.env.After(m.lookupsAt-m.env.Now(), func() {
		for range 10 {
			key := overlay.ID(m.env.Rand().Uint64())
			m.Lookup(key, func(route overlay.Route, ok bool) { actors.Emit(m.env, looked{key, route, ok}) })
		}
	})
}

func (m member) Snapshot() { actors.Emit(m.env, tables{m.predecessor, m.successors, m.fingers}) }

type observed struct {
	// ideal is the ring of the survivors, as it should be.
	ideal              *Ring
	tables             map[actors.Addr]tables
	wrong              int
	meanHops, timeouts float64
}

// observe lets every peer look up ten keys at lookupsAt, after the last change of the ring.
func observe(world *peertest.World, successors int, lookupsAt time.Duration) observed {
	config := Config{Successors: successors, Timing: overlay.Timing{
		Timeout: world.Network.Timeout(), Tries: world.Network.Tries(), Upkeep: upkeep,
	}}
	roll := overlay.NewRoll(world.Timeline, world.Seed)
	ring, seen := New(config, roll), observed{tables: map[actors.Addr]tables{}}
	var lookups []looked
	var survivors []actors.Addr
	world.Run(actors.Program{
		Protocol: actors.Protocol{
			protocol,
			actors.OnRecord(func(_ time.Duration, _ actors.Addr, l looked) { lookups = append(lookups, l) }),
			actors.OnRecord(func(_ time.Duration, from actors.Addr, t tables) {
				seen.tables[from], survivors = t, append(survivors, from)
			}),
		},
		NewPeer: func(env *actors.Env) actors.Peer { return member{ring.NewRouter(env).(*node), lookupsAt} },
	}, lookupsAt+config.Silence(lookupPatience+1))
	roll.Founders = survivors
	seen.ideal, seen.wrong = New(config, roll), 10*len(survivors)
	for _, l := range lookups {
		// The owner by a scan: whoever lies the shortest way clockwise from the key.
		owner := slices.MinFunc(seen.ideal.founders, func(a, b overlay.Contact) int { return cmp.Compare(a.ID-l.Key, b.ID-l.Key) })
		if l.OK && l.Route.Owner == owner {
			seen.wrong--
		}
		seen.meanHops += float64(l.Route.Hops) / float64(len(lookups))
		seen.timeouts += float64(l.Route.Timeouts)
	}
	return seen
}

func (o observed) expectConverged(t *testing.T) {
	t.Helper()
	for _, c := range o.ideal.founders {
		want := &node{self: c}
		o.ideal.converge(want)
		got := o.tables[c.Addr]
		missing := slices.ContainsFunc(want.fingers, func(f overlay.Contact) bool { return !slices.Contains(got.Fingers, f) })
		if got.Predecessor != want.predecessor || !slices.Equal(got.Successors, want.successors) || missing {
			t.Fatalf("%v has %+v, want %v, %v and %v", c, got, want.predecessor, want.successors, want.fingers)
		}
	}
	if o.wrong > 0 {
		t.Errorf("%d lookups were wrong", o.wrong)
	}
}

func TestMeanPathIsHalfTheLogarithm(t *testing.T) {
	seen := observe(peertest.New(t, peertest.Config{Peers: 1000}), 20, 0)
	if want := 0.5*math.Log2(1000) - 0.5*math.Log2(20) + 1; math.Abs(seen.meanHops-want) > 0.15 || seen.timeouts > 0 {
		t.Errorf("%.2f hops and %v timeouts, want %.2f and none", seen.meanHops, seen.timeouts, want)
	}
	seen.expectConverged(t)
}

func TestJoinsEndInTheConvergedRing(t *testing.T) {
	for name, joins := range map[string]churn.Joins{
		"one by one": churn.JoinEvery(time.Second), "all at once": churn.JoinOver(time.Millisecond),
	} {
		t.Run(name, func(t *testing.T) {
			for _, peers := range []int{1, 2, 3, 9, 150} {
				network := peertest.Flat(dist.Uniform(time.Millisecond, 100*time.Millisecond))
				observe(peertest.New(t, peertest.Config{Peers: peers, Joins: joins, Network: network}), 8, 25*upkeep).expectConverged(t)
			}
		})
	}
}

func TestAJoinTakesEffectBeforeAnyUpkeep(t *testing.T) {
	world := peertest.New(t, peertest.Config{Peers: 300, Joins: churn.JoinOver(2 * time.Second)})
	if seen := observe(world, 8, 4*time.Second); seen.wrong > 0 || seen.meanHops > 6 {
		t.Errorf("%d wrong lookups, %.1f hops", seen.wrong, seen.meanHops)
	}
}

func depart(t *testing.T, change churn.Change) *peertest.World {
	world := peertest.New(t, peertest.Config{Peers: 300})
	for peer := uint32(0); peer < 300; peer += 3 {
		world.Schedule(time.Second+time.Duration(peer)*time.Millisecond, peer, change)
	}
	return world
}

func TestLookupsRouteAroundTheDeparted(t *testing.T) {
	for _, change := range []churn.Change{churn.Crash, churn.Leave} {
		if seen := observe(depart(t, change), 16, 2*time.Second); seen.wrong > 0 || seen.timeouts == 0 {
			t.Errorf("change %d: %d wrong lookups, %v timeouts", change, seen.wrong, seen.timeouts)
		}
	}
}

func TestUpkeepRepairsTheRing(t *testing.T) {
	observe(depart(t, churn.Crash), 8, 25*upkeep).expectConverged(t)
}

func TestLossDoesNotMisleadLookups(t *testing.T) {
	network := peertest.Flat(dist.Constant(10 * time.Millisecond))
	network.Loss = 0.05
	seen := observe(peertest.New(t, peertest.Config{Peers: 200, Network: network, Joins: churn.JoinOver(time.Minute)}), 8, 10*upkeep)
	if seen.wrong > 2000/100 {
		t.Errorf("%d of 2,000 lookups failed", seen.wrong)
	}
}
