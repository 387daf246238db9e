package node

import (
	"fmt"
	"reflect"

	"idlewild/actors/internal/event"
)

// Emit hands a record to the run's observers, if there are any for its type.
func Emit[R any](n *Node, record R) {
	s := n.station
	t := s.world.Catalog.find(identity[R]())
	if t == nil || len(t.Observers) == 0 {
		s.world.Catalog.checkUnobserved(reflect.TypeFor[R]())
		return
	}
	payload := encode(s, t, record)
	n.seq++
	s.Records.Add(&event.Event{Due: s.now, From: n.addr, Seq: n.seq, Length: uint32(len(payload)), Type: t.number}, payload)
}

// checkUnobserved panics for a record that is dropped only because of the form in which it is passed.
func (c *Catalog) checkUnobserved(record reflect.Type) {
	if record.Kind() == reflect.Interface {
		panic(fmt.Sprintf("a record was emitted as the interface %v; emit its concrete type", record))
	}
	if record.Kind() != reflect.Pointer {
		return
	}
	if t := c.find(reflect.ValueOf(record.Elem()).UnsafePointer()); t != nil && len(t.Observers) > 0 {
		panic(fmt.Sprintf("a %v was emitted, but its observers take a %v; emit the value", record, record.Elem()))
	}
}

// Observe shows a record to its observers, or a delivery to the trace.
func (s *Station) Observe(item event.Item) {
	defer func() {
		if cause := recover(); cause != nil {
			s.fail(cause, item.From, item.Due, "an observer of its "+s.world.Catalog.Name(item.Type))
		}
	}()
	t := s.world.Catalog.types[item.Type]
	if item.Class == event.Delivery {
		body := reflect.New(t.goType)
		if err := s.codec.Decode(t.plan, item.Payload, body.UnsafePointer()); err != nil {
			panic(err)
		}
		s.world.Trace(item, body.Interface())
		return
	}
	for _, observe := range t.Observers {
		observe(s, item)
	}
}
