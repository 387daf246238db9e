package event

import "time"

// farHeap holds the events beyond the ring. Four children to a node keep it shallow, and its
// small entries keep the events themselves from moving.
type farHeap struct {
	heap  []farEntry
	slots []farSlot
	free  []uint32
}

type farEntry struct {
	due  time.Duration
	slot uint32
}

type farSlot struct {
	event   Event
	payload []byte
}

const fanOut = 4

func (h *farHeap) earliest() time.Duration {
	if len(h.heap) == 0 {
		return Never
	}
	return h.heap[0].due
}

func (h *farHeap) push(e *Event, payload []byte) {
	slot := uint32(len(h.slots))
	if last := len(h.free) - 1; last >= 0 {
		slot, h.free = h.free[last], h.free[:last]
	} else {
		h.slots = append(h.slots, farSlot{})
	}
	s := &h.slots[slot]
	s.event, s.payload = *e, append(s.payload[:0], payload...)

	i := len(h.heap)
	h.heap = append(h.heap, farEntry{})
	for ; i > 0 && h.heap[(i-1)/fanOut].due > e.Due; i = (i - 1) / fanOut {
		h.heap[i] = h.heap[(i-1)/fanOut]
	}
	h.heap[i] = farEntry{due: e.Due, slot: slot}
}

func (h *farHeap) take(end time.Duration, into *Batch) {
	for h.earliest() < end {
		slot := h.heap[0].slot
		into.Add(&h.slots[slot].event, h.slots[slot].payload)
		h.free = append(h.free, slot)
		h.removeFirst()
	}
}

func (h *farHeap) removeFirst() {
	n := len(h.heap) - 1
	heap, moved, i := h.heap, h.heap[n], 0
	for child := 1; child < n; child = i*fanOut + 1 {
		least := child
		for c := child + 1; c < min(child+fanOut, n); c++ {
			if heap[c].due < heap[least].due {
				least = c
			}
		}
		if heap[least].due >= moved.due {
			break
		}
		heap[i], i = heap[least], least
	}
	heap[i] = moved
	h.heap = heap[:n]
}
