package engine

import (
	"runtime"
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"idlewild/actors/engine/internal/crew"
	"idlewild/actors/engine/internal/mailbox"
	"idlewild/actors/internal/event"
	"idlewild/actors/internal/node"
)

// A window is worth dividing among goroutines from crowd events if they are awake from the last
// one, and from throng events if they must be woken.
const crowd, throng = 64, 256

// cluster is all shards of a run, and the stations and goroutines that serve them.
type cluster struct {
	world  *node.World
	system *actor.ActorSystem
	shards []*shard
	// stations[0] is the loop's own, and may push to every queue. The others serve goroutines.
	stations []*node.Station
	// The stations fill the outboxes of filling while the shards empty those of filled.
	filling, filled []*node.Outbox
	// crew is nil where the loop visits all shards itself.
	crew *crew.Crew
	// divided says that the crew ran the last window.
	divided bool
	// end is the end of the current window.
	end     time.Duration
	records []event.Item
}

func newCluster(world *node.World, dispatch Dispatch, bucket time.Duration) *cluster {
	c := &cluster{world: world, system: mailbox.NewSystem(world.Log), stations: []*node.Station{node.NewStation(world)}}
	shards, cores := int(world.Shards), runtime.GOMAXPROCS(0)
	var pool *mailbox.Stations
	if dispatch == Goroutine {
		pool = mailbox.NewStations(c.addStations(cores + 1))
	}
	for i := range shards {
		nodes := (world.Network.Peers() - i + shards - 1) / shards
		s := &shard{
			index: i, count: world.Shards, queue: event.NewQueue(bucket),
			nodes: make([]node.Node, nodes), last: make([]int32, nodes),
		}
		if dispatch == Goroutine {
			s.dispatcher = mailbox.NewStock(c.system, pool)
		} else {
			s.dispatcher = mailbox.NewInline(c.system, nodes)
		}
		c.shards = append(c.shards, s)
		c.own().Queues[i] = s.queue
	}
	setup := crew.New(shards, 0, func(i int) { c.shards[i].populate(world) })
	setup.Round()
	setup.Close()
	if dispatch == Sharded && shards > 1 {
		for i, station := range c.addStations(shards) {
			station.Queues[i] = c.shards[i].queue
		}
		c.crew = crew.New(shards, cores, c.runShard)
	}
	return c
}

func (c *cluster) own() *node.Station { return c.stations[0] }

func (c *cluster) addStations(n int) []*node.Station {
	for range n {
		station := node.NewStation(c.world)
		station.Outbox = node.NewOutbox(int(c.world.Shards))
		c.stations = append(c.stations, station)
		c.filling = append(c.filling, station.Outbox)
		c.filled = append(c.filled, node.NewOutbox(int(c.world.Shards)))
	}
	return c.stations[1:]
}

func (c *cluster) close() {
	if c.crew != nil {
		c.crew.Close()
	}
	c.system.Shutdown()
}

// earliest returns the due time of the first pending event, or event.Never.
func (c *cluster) earliest() time.Duration {
	first := event.Never
	for _, s := range c.shards {
		first = min(first, s.queue.Earliest())
	}
	for _, outbox := range c.filling {
		first = min(first, outbox.Earliest)
	}
	return first
}

// lastEvent returns the due time of the latest event that has happened.
func (c *cluster) lastEvent() (last time.Duration) {
	for _, station := range c.stations {
		last = max(last, station.LastEvent)
	}
	return last
}

// runWindow runs all events before end.
func (c *cluster) runWindow(end time.Duration) {
	c.end = end
	inTransit := c.swapOutboxes()
	if c.divided = c.crew != nil && c.worthDividing(inTransit+c.load(end)); c.divided {
		c.crew.Round()
	} else {
		c.runHere(inTransit > 0)
	}
	if inTransit > 0 {
		for _, outbox := range c.filled {
			outbox.Reset()
		}
	}
	c.observe()
}

// swapOutboxes hands what the last window sent to the shards, and returns how many events that is.
func (c *cluster) swapOutboxes() (events int) {
	for _, outbox := range c.filling {
		events += outbox.Len
	}
	if events > 0 {
		c.filling, c.filled = c.filled, c.filling
		for i, outbox := range c.filling {
			c.stations[1+i].Outbox = outbox
		}
	}
	return events
}

func (c *cluster) worthDividing(events int) bool {
	return events >= throng || c.divided && events >= crowd
}

func (c *cluster) load(end time.Duration) (events int) {
	for _, s := range c.shards {
		events += s.queue.Load(end)
	}
	return events
}

func (c *cluster) runShard(i int) {
	c.shards[i].collect(c.filled)
	c.shards[i].run(c.end, c.stations[1+i])
}

func (c *cluster) runHere(collect bool) {
	for _, s := range c.shards {
		if collect {
			s.collect(c.filled)
		}
		if s.queue.Skip(c.end) {
			continue
		}
		s.run(c.end, c.own())
	}
	for _, s := range c.shards {
		s.dispatcher.Wait()
	}
}

// observe shows the records of the last window to the observers, in an order that no mode changes.
func (c *cluster) observe() {
	c.records = c.records[:0]
	for _, station := range c.stations {
		for item := range station.Records.All() {
			c.records = append(c.records, item)
		}
	}
	if len(c.records) == 0 {
		return
	}
	slices.SortFunc(c.records, func(a, b event.Item) int { return event.Compare(a.Event, b.Event) })
	for _, item := range c.records {
		c.own().Observe(item)
	}
	for _, station := range c.stations {
		station.Records.Reset()
	}
}

// nodes yields every node in the order of the peers' numbers.
func (c *cluster) nodes(yield func(*node.Node) bool) {
	for peer := range c.world.Network.Peers() {
		if !yield(&c.shards[peer%len(c.shards)].nodes[peer/len(c.shards)]) {
			return
		}
	}
}
