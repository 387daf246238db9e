package topology

import (
	"math"
	"math/bits"
	"time"
)

// routerBits is how much of a queue entry holds the router. The rest holds its delay.
const routerBits = 15

// unreached is longer than any path without a cycle.
const unreached = maxRouters * maxEdgeDelay

// These fail to compile if the limits outgrow a queue entry.
const (
	_ = uint64(1<<routerBits - maxRouters)
	_ = uint64(unreached) << routerBits
)

// search is Dijkstra's algorithm, with memory that it reuses from one source to the next.
type search struct {
	arcs   [][]arc
	delays []time.Duration
	// heap is a binary min-heap. An entry is stale if its router has since got a lower delay.
	heap []uint64
}

func newSearch(arcs [][]arc) *search {
	return &search{arcs: arcs, delays: make([]time.Duration, len(arcs))}
}

// from returns the least delay to each router. The result is valid until the next call.
func (s *search) from(source Router) []time.Duration {
	delays := s.delays
	for i := range delays {
		delays[i] = unreached
	}
	delays[source] = 0
	s.push(uint64(source))
	for len(s.heap) > 0 {
		entry := s.pop()
		router, delay := entry&(1<<routerBits-1), time.Duration(entry>>routerBits)
		if delay > delays[router] {
			continue
		}
		for _, a := range s.arcs[router] {
			if through := delay + a.delay; through < delays[a.to] {
				delays[a.to] = through
				s.push(uint64(through)<<routerBits | uint64(a.to))
			}
		}
	}
	return delays
}

func (s *search) push(entry uint64) {
	s.heap = append(s.heap, entry)
	rise(s.heap, len(s.heap)-1, entry)
}

// pop sinks the hole to a leaf without a branch on the entries, which a processor cannot predict.
func (s *search) pop() uint64 {
	heap, size := s.heap, len(s.heap)-1
	least, last := heap[0], heap[size]
	heap[size] = math.MaxUint64
	hole := 0
	for child := 1; child < size; child = 2*hole + 1 {
		_, rightIsLess := bits.Sub64(heap[child+1], heap[child], 0)
		child += int(rightIsLess)
		heap[hole], hole = heap[child], child
	}
	rise(heap, hole, last)
	s.heap = heap[:size]
	return least
}

func rise(heap []uint64, hole int, entry uint64) {
	for hole > 0 && heap[(hole-1)/2] > entry {
		heap[hole], hole = heap[(hole-1)/2], (hole-1)/2
	}
	heap[hole] = entry
}
