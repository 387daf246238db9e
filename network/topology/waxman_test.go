package topology

import (
	"context"
	"errors"
	"math"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"idlewild/workloads/dist"
	"idlewild/workloads/random"
	"idlewild/workloads/setting"
	"idlewild/workloads/units"
)

func generate(t rapid.TB, c Config, seed random.Seed) *Graph {
	g, err := c.generate(context.Background(), seed)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestGeneratedGraphsAreSimpleAndConnected(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := drawConfig(t)
		g := generate(t, c, random.Seed(rapid.Uint64().Draw(t, "seed")))
		seen := map[[2]Router]bool{}
		for _, e := range g.Edges {
			pair := [2]Router{min(e.From, e.To), max(e.From, e.To)}
			km := g.Nodes[e.From].distance(g.Nodes[e.To])
			if e.From == e.To || seen[pair] || math.Abs(e.Delay.Seconds()-km/299_792.458) > 1e-9 {
				t.Fatalf("the edge %+v of %v km is a loop, a repeat or has the wrong delay", e, km)
			}
			seen[pair] = true
		}
		if n := len(g.components()); n != 1 || len(g.Nodes) != c.Routers {
			t.Fatalf("%d routers in %d components", len(g.Nodes), n)
		}
	})
}

func TestWaxmanFollowsTheSeed(t *testing.T) {
	c := DefaultConfig()
	g := generate(t, c, 1)
	if len(g.Edges) != 1000 || !reflect.DeepEqual(g, generate(t, c, 1)) || reflect.DeepEqual(g, generate(t, c, 2)) {
		t.Errorf("%d edges, or the seed does not decide the graph", len(g.Edges))
	}
}

func TestWaxmanLengthsAreThoseOfDrawingAndAccepting(t *testing.T) {
	c := DefaultConfig()
	c.Routers = 2000
	g, stream := generate(t, c, 1), random.Seed(1).Stream("twin")
	got, want := 0.0, 0.0
	for _, e := range g.Edges[:len(g.Edges)-4] {
		from := g.Nodes[e.From]
		got += from.distance(g.Nodes[e.To])
		for {
			km := from.distance(g.Nodes[stream.IntN(int(e.From))])
			if stream.Chance(0.15 * math.Exp(-km/(0.2*math.Sqrt2*1000))) {
				want += km
				break
			}
		}
	}
	if math.Abs(got/want-1) > 0.04 {
		t.Errorf("the links add up to %.0f km, want about %.0f km", got, want)
	}
}

func TestBadConfigNamesTheKey(t *testing.T) {
	for key, spoil := range map[string]func(*Config){
		"model":            func(c *Config) { c.Model = "ring" },
		"routers":          func(c *Config) { c.Routers = maxRouters + 1 },
		"plane_km":         func(c *Config) { c.PlaneKm = 0 },
		"links_per_router": func(c *Config) { c.LinksPerRouter = 0 },
		"bandwidth":        func(c *Config) { c.Bandwidth = dist.Of[units.Bandwidth]{} },
		"ases":             func(c *Config) { c.Model, c.ASes = modelTopDown, 501 },
		"as_km":            func(c *Config) { c.Model, c.ASKm = modelTopDown, new(1001.0) },
		"as_model":         func(c *Config) { c.Model, c.ASModel = modelTopDown, modelTopDown },
		"alpha":            func(c *Config) { c.Alpha = 2 },
		"beta":             func(c *Config) { c.Beta = math.NaN() },
	} {
		c := DefaultConfig()
		spoil(&c)
		_, _, err := c.Build(t.Context(), 1)
		if fault, ok := errors.AsType[*setting.Error](err); !ok || fault.Key != key || fault.Remedy == "" {
			t.Errorf("got %v, want a fault in %s", err, key)
		}
	}
}
