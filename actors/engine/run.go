package engine

import (
	"context"
	"fmt"
	"runtime"
	"time"

	"go.uber.org/zap"

	"idlewild/actors"
	"idlewild/actors/engine/internal/heap"
	"idlewild/actors/engine/internal/pace"
	"idlewild/actors/internal/node"
)

const (
	// peersPerShard is the least number of peers for which another shard pays.
	peersPerShard = 2000
	// quantum is the real time that the wall clock gathers events for before it runs them.
	quantum = 250 * time.Microsecond

	// memoryPerPeer is ample for a peer with an overlay, and its garbage.
	memoryPerPeer = 3 << 10

	baseBacklog    = 1 << 30
	backlogPerPeer = 4 << 10
)

// Run carries out a run. When ctx is cancelled, it soon returns what was measured until then.
func Run(ctx context.Context, spec Spec) *Result {
	began := time.Now()
	world := newWorld(spec)
	if err := world.Catalog.Err(); err != nil {
		return &Result{Ending: Failed, Failure: fmt.Errorf("the protocol is declared wrongly: %w", err), Counters: map[string]int64{}}
	}
	defer context.AfterFunc(ctx, func() { world.Halt.Store(true) })()

	heap.Expect(memoryPerPeer * int64(spec.Network.Peers()))

	l := &loop{ctx: ctx, spec: &spec, lookahead: spec.Network.Lookahead()}
	l.bucket = l.lookahead
	if spec.Config.Clock == Wall {
		l.clock = pace.New(spec.Config.Speed)
		world.Lateness = l.clock.Lateness
		l.bucket = time.Duration(max(1, min(float64(l.lookahead), float64(quantum)*spec.Config.Speed)))
	}
	dispatch := spec.Config.dispatch()
	if dispatch == Goroutine {
		defer heap.RoomyStacks()()
	}
	l.cluster = newCluster(world, dispatch, l.bucket)
	defer l.cluster.close()
	world.Log.Info("run starts", zap.Int("peers", spec.Network.Peers()), zap.Uint32("shards", world.Shards),
		zap.String("dispatch", string(dispatch)), zap.Duration("lookahead", l.lookahead))

	setup := time.Since(began)
	result := l.run()
	result.Real.Dispatch, result.Real.Shards, result.Real.Setup = dispatch, int(world.Shards), setup
	return result
}

func newWorld(spec Spec) *node.World {
	peers := spec.Network.Peers()
	world := &node.World{
		Catalog:    node.NewCatalog(),
		NewPeer:    func(n *node.Node) node.Peer { return spec.Program.NewPeer((*actors.Env)(n)) },
		Seed:       spec.Seed.Split("peers"),
		Network:    spec.Network,
		Hosts:      spec.Hosts,
		Log:        spec.Log,
		Shards:     uint32(spec.Config.shards(peers)),
		MaxBacklog: spec.MaxBacklog,
	}
	if world.Log == nil {
		world.Log = zap.NewNop()
	}
	if world.MaxBacklog == 0 {
		world.MaxBacklog = baseBacklog + backlogPerPeer*int64(peers)
	}
	if spec.Trace != nil {
		spec.Trace.attach(world)
	}
	spec.Program.Protocol.Declare(world.Catalog)
	return world
}

func (c *Config) dispatch() Dispatch {
	switch {
	case c.Dispatch == Goroutine || c.Dispatch == Sharded:
		return c.Dispatch
	case c.Clock == Wall:
		return Goroutine
	}
	return Sharded
}

func (c *Config) shards(peers int) int {
	switch {
	case c.Shards != AutoShards:
		return int(c.Shards)
	case c.dispatch() == Goroutine:
		return 1
	}
	return max(1, min(runtime.GOMAXPROCS(0), peers/peersPerShard, maxShards))
}
