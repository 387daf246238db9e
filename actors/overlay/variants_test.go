package overlay_test

import (
	"testing"
	"time"

	"idlewild/actors/engine"
	"idlewild/actors/overlay"
	"idlewild/actors/overlay/chord"
	"idlewild/actors/overlay/cycloid"
	"idlewild/actors/overlay/internal/survey"
	"idlewild/actors/overlay/pastry"
	"idlewild/actors/peertest"
)

const (
	upkeep = 10 * time.Second
	// healing is the time after the last fault by which routing must be right again.
	healing = 30 * upkeep
)

// variant is one overlay with one way to route.
type variant struct {
	name      string
	iterative bool
	// dimension is Cycloid's, or 0 for the least that has room for the peers.
	dimension int
}

var variants = []variant{
	{name: "chord"}, {name: "chord", iterative: true},
	{name: "pastry"}, {name: "pastry", iterative: true},
	{name: "cycloid", dimension: 11}, {name: "cycloid", iterative: true},
}

func (v variant) String() string {
	if v.iterative {
		return v.name + "-iterative"
	}
	return v.name + "-recursive"
}

func onEach(t *testing.T, test func(*testing.T, variant)) {
	for i, v := range variants {
		// A short run still has each overlay, and both ways to route.
		if testing.Short() && i%2 != i/2%2 {
			continue
		}
		t.Run(v.String(), func(t *testing.T) { test(t, v) })
	}
}

func timingOf(world *peertest.World) overlay.Timing {
	return overlay.Timing{Timeout: world.Network.Timeout(), Tries: world.Network.Tries(), Upkeep: upkeep}
}

func (v variant) build(world *peertest.World, timing overlay.Timing) overlay.Overlay {
	roll, peers := overlay.NewRoll(world.Timeline, world.Seed), world.Network.Peers()
	switch v.name {
	case "chord":
		return chord.New(chord.Config{Timing: timing, Successors: 8, Iterative: v.iterative}, roll)
	case "pastry":
		return pastry.New(pastry.Config{Timing: timing, LeafSet: 16, Iterative: v.iterative, Distance: world.Network.Distance}, roll)
	}
	dimension := max(v.dimension, 1)
	for cycloid.Capacity(dimension) < int64(peers) {
		dimension++
	}
	return cycloid.New(cycloid.Config{Timing: timing, Dimension: dimension, Peers: peers, Spares: 8, Iterative: v.iterative}, roll)
}

// survey lets every peer look up a few keys at the given time.
func (v variant) survey(world *peertest.World, at time.Duration) *survey.Survey {
	seen, _ := v.run(world, timingOf(world), survey.Plan{Each: 4, From: at})
	return seen
}

func (v variant) run(world *peertest.World, timing overlay.Timing, plan survey.Plan) (*survey.Survey, *engine.Result) {
	seen := survey.New(v.build(world, timing), world.Timeline, plan)
	return seen, world.Run(seen.Program(), seen.End())
}

func expectConverged(t *testing.T, seen *survey.Survey) {
	t.Helper()
	if err := seen.Converged(); err != nil || len(seen.Outsiders) > 0 {
		t.Errorf("%v; never joined: %v", err, seen.Outsiders)
	}
}
