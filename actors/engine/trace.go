package engine

import (
	"idlewild/actors"
	"idlewild/actors/internal/event"
	"idlewild/actors/internal/node"
	"idlewild/workloads/units"
)

func (t *Trace) attach(world *node.World) {
	describe := func(item event.Item) Delivery {
		return Delivery{
			Sent: item.Sent, At: item.Due, From: actors.Addr(item.From), To: actors.Addr(item.To),
			Type: world.Catalog.Name(item.Type), Size: units.Size(item.Size),
		}
	}
	world.Traces = func(item event.Item) bool { return t.Wants(describe(item)) }
	world.Trace = func(item event.Item, body any) {
		delivery := describe(item)
		delivery.Body = body
		t.Write(delivery)
	}
}
