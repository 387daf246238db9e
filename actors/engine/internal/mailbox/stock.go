package mailbox

import (
	"sync"

	"github.com/asynkron/protoactor-go/actor"

	"idlewild/actors/internal/node"
	"idlewild/actors/internal/prefetch"
)

// Stock uses Proto.Actor's own mailbox and dispatcher, so that the nodes of a window run at once,
// each on a goroutine of its own. A mailbox holds one event at a time, because a handler may set a
// timer that comes before the next.
type Stock struct {
	system   *actor.ActorSystem
	props    *actor.Props
	spawning *node.Node
	pids     []*actor.PID
	stations *Stations
	// turns[:used] belong to this window.
	turns []*node.Turn
	used  int
	busy  sync.WaitGroup
}

// NewStock returns a dispatcher whose handlers borrow from stations.
func NewStock(system *actor.ActorSystem, stations *Stations) *Stock {
	d := &Stock{system: system, stations: stations}
	d.props = actor.PropsFromProducer(func() actor.Actor { return &stockActor{node: d.spawning, dispatcher: d} })
	return d
}

// Spawn implements Dispatcher.
func (d *Stock) Spawn(n *node.Node) {
	d.spawning = n
	d.busy.Add(1)
	d.pids = append(d.pids, d.system.Root.Spawn(d.props))
}

// PrefetchMailbox implements Dispatcher.
func (d *Stock) PrefetchMailbox(place int) { prefetch.Value(&d.pids[place]) }

// PrefetchActor implements Dispatcher.
func (d *Stock) PrefetchActor(place int) { prefetch.Value(d.pids[place]) }

// NextTurn implements Dispatcher.
func (d *Stock) NextTurn() *node.Turn {
	if d.used == len(d.turns) {
		d.turns = append(d.turns, new(node.Turn))
	}
	return d.turns[d.used]
}

// Run implements Dispatcher.
func (d *Stock) Run(place int, turn *node.Turn, s *node.Station) {
	if turn.Advance(s) {
		d.used++
		d.busy.Add(1)
		d.system.Root.Send(d.pids[place], turn)
	}
}

// Wait implements Dispatcher.
func (d *Stock) Wait() {
	d.busy.Wait()
	d.used = 0
}

type stockActor struct {
	node       *node.Node
	dispatcher *Stock
}

func (a *stockActor) Receive(ctx actor.Context) {
	switch turn := ctx.Message().(type) {
	case *actor.Started:
		a.dispatcher.busy.Done()
	case *node.Turn:
		loan := a.dispatcher.stations.borrow()
		turn.Handle(a.node, loan.station)
		more := turn.Advance(loan.station)
		loan.Unlock()
		if more {
			ctx.Send(ctx.Self(), turn)
		} else {
			a.dispatcher.busy.Done()
		}
	}
}

// Stations lends stations to handlers. With one for each core, a handler seldom has to wait.
type Stations struct{ loans []loan }

type loan struct {
	sync.Mutex
	station *node.Station
	_       [64]byte
}

// NewStations returns a pool of the given stations.
func NewStations(stations []*node.Station) *Stations {
	pool := &Stations{loans: make([]loan, len(stations))}
	for i, station := range stations {
		pool.loans[i].station = station
	}
	return pool
}

func (p *Stations) borrow() *loan {
	for i := range p.loans {
		if p.loans[i].TryLock() {
			return &p.loans[i]
		}
	}
	p.loans[0].Lock()
	return &p.loans[0]
}
