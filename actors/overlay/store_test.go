package overlay_test

import (
	"testing"
	"time"

	"idlewild/actors"
	"idlewild/actors/overlay"
	"idlewild/actors/overlay/store"
	"idlewild/actors/peertest"
	"idlewild/workloads/churn"
	"idlewild/workloads/random"
)

const keys, replicas = 40, 3

type (
	// add is the one operation: it adds to a counter and returns the sum.
	add      struct{ N int }
	counters = store.Store[int, add, int]
	read     struct{ Sum int }
	holding  struct{ Key overlay.ID }
)

func key(i int) overlay.ID { return overlay.ID(random.Mix(uint64(i))) }

// keeper holds keys. Peer 0 also adds 1 to each of them at the start and at readAt.
type keeper struct {
	env    *actors.Env
	router overlay.Router
	store  *counters
	readAt time.Duration
}

func (k *keeper) Start() {
	k.router.Join(func() {})
	if k.env.Self().Peer() != 0 {
		return
	}
	for i := range keys {
		k.store.Apply(key(i), add{1}, func(int, bool) {})
		k.env.After(k.readAt, func() {
			k.store.Apply(key(i), add{1}, func(sum int, _ bool) { actors.Emit(k.env, read{sum}) })
		})
	}
}

func (k *keeper) Leave() {
	k.store.Leave()
	k.router.Leave()
}

func (k *keeper) Snapshot() {
	for key := range k.store.Held {
		actors.Emit(k.env, holding{key})
	}
}

// expectKept checks that every key still has its value at readAt, and in the end its due of holders.
func expectKept(t *testing.T, world *peertest.World, readAt time.Duration) {
	t.Helper()
	onEach(t, func(t *testing.T, v variant) { v.expectKept(t, world, readAt, readAt+15*upkeep, 0) })
}

// expectKept returns the bytes that were sent.
func (v variant) expectKept(t *testing.T, world *peertest.World, readAt, end time.Duration, batch int) int64 {
	timing := timingOf(world)
	ring := v.build(world, timing)
	schema := &store.Schema[int, add, int]{Timing: timing, Replicas: replicas, RepairBatch: batch, Apply: func(sum *int, _ bool, op add) (int, bool) {
		*sum += op.N
		return *sum, true
	}}
	kept, holders := 0, map[overlay.ID]int{}
	result := world.Run(actors.Program{
		Protocol: actors.Protocol{
			ring.Protocol(), schema.Protocol(),
			actors.OnRecord(func(_ time.Duration, _ actors.Addr, h holding) { holders[h.Key]++ }),
			actors.OnRecord(func(_ time.Duration, _ actors.Addr, r read) {
				if r.Sum == 2 {
					kept++
				}
			}),
		},
		NewPeer: func(env *actors.Env) actors.Peer {
			router := ring.NewRouter(env)
			return &keeper{env, router, store.New(env, router, schema), readAt}
		},
	}, end)
	if kept != keys {
		t.Errorf("seed %d: %d of %d keys kept their values", world.Seed, kept, keys)
	}
	for i := range keys {
		if holders[key(i)] != replicas {
			t.Errorf("seed %d: key %d has %d holders", world.Seed, i, holders[key(i)])
		}
	}
	return result.Counters["bytes"]
}

func TestNewcomersTakeOverTheirKeysAtOnce(t *testing.T) {
	expectKept(t, peertest.New(t, peertest.Config{Peers: 100, Joins: churn.JoinOver(2 * time.Second)}), 3*time.Second)
}

func TestValuesOutliveAllTheirFirstHolders(t *testing.T) {
	for change, gap := range map[churn.Change]time.Duration{churn.Crash: 2 * upkeep, churn.Leave: upkeep / 100} {
		world := peertest.New(t, peertest.Config{Peers: 40})
		for peer := uint32(1); peer <= 35; peer++ {
			world.Schedule(time.Second+time.Duration(peer)*gap, peer, change)
		}
		expectKept(t, world, time.Second+36*gap)
	}
}

func TestValuesSurviveNewcomersThatCrashUnnoticed(t *testing.T) {
	for seed := range random.Seed(10) {
		world := peertest.New(t, peertest.Config{Peers: 30, Seed: seed, Joins: churn.JoinEvery(300 * time.Millisecond)})
		for peer := uint32(1); peer < 30; peer += 2 {
			world.Schedule(time.Duration(peer)*300*time.Millisecond+150*time.Millisecond, peer, churn.Crash)
		}
		expectKept(t, world, upkeep)
	}
}

// Each join leaves copies behind, which their holders drop only when repair has come round to them.
func TestRepairInBatchesReachesEveryValueWithFewerBytes(t *testing.T) {
	onEach(t, func(t *testing.T, v variant) {
		world := peertest.New(t, peertest.Config{Peers: 8, Joins: churn.JoinOver(2 * time.Second)})
		whole, batched := v.expectKept(t, world, 3*time.Second, 100*upkeep, 0), v.expectKept(t, world, 3*time.Second, 100*upkeep, 4)
		if batched > whole*9/10 {
			t.Errorf("%d bytes in batches, and %d without", batched, whole)
		}
	})
}
