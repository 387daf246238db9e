package mapreduce

import (
	"iter"

	"idlewild/actors/overlay"
	"idlewild/workloads/random"
)

// Mark stands for a task in a sum, which so tells a set of tasks from any other.
func Mark(task int) uint64 { return random.Mix(uint64(task)) }

// place returns the reduce that gets a map's n-th share, and the share's slot there. The shares
// of all maps are dealt out to the reduces in turn.
func (c *Config) place(mapTask, n int) (reduce, slot int) {
	number := mapTask*c.FanOut + n
	return number % c.Reduces, number / c.Reduces
}

// sources yields each slot of a reduce with the map that fills it.
func (c *Config) sources(reduce int) iter.Seq2[int, int] {
	return func(yield func(slot, mapTask int) bool) {
		for number := reduce; number < c.Maps*c.FanOut; number += c.Reduces {
			if !yield(number/c.Reduces, number/c.FanOut) {
				return
			}
		}
	}
}

func inboxKey(reduce int) overlay.ID { return overlay.ID(random.Mix(^uint64(reduce))) }

// inbox is the shares that have reached one reduce.
type inbox struct {
	// Filled has a bit for each slot, so a map that runs twice counts once.
	Filled []byte
	// Maps is the sum of their senders' Marks.
	Maps uint64
}

func (in *inbox) has(slot int) bool {
	return slot/8 < len(in.Filled) && in.Filled[slot/8]&(1<<(slot%8)) != 0
}

// delivery puts a share into an inbox, or only reads the inbox.
type delivery struct {
	Read      bool
	Slot, Map int
}

func applyToInbox(in *inbox, _ bool, d delivery) (contents inbox, changed bool) {
	if d.Read {
		return *in, false
	}
	if in.has(d.Slot) {
		return inbox{}, false
	}
	if short := d.Slot/8 + 1 - len(in.Filled); short > 0 {
		in.Filled = append(in.Filled, make([]byte, short)...)
	}
	in.Filled[d.Slot/8] |= 1 << (d.Slot % 8)
	in.Maps += Mark(d.Map)
	return inbox{}, true
}
