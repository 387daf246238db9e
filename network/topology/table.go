package topology

import (
	"context"
	"math/bits"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"idlewild/workloads/random"
)

// table holds the least delay between each pair of routers.
type table struct {
	routers int
	// cells is the lower triangle, row by row, in units of 2^shift ns and rounded down.
	cells []uint32
	// shift is 0, and delays are exact, unless a path is longer than 2 s.
	shift int
	most  time.Duration
}

func (t *table) Routers() int                       { return t.routers }
func (t *table) Range() (least, most time.Duration) { return 0, t.most }
func (*table) EndToEnd() bool                       { return false }

func (t *table) Delay(from, to Router, _ *random.Stream) time.Duration {
	return time.Duration(t.cells[rowStart(int(max(from, to)))+int(min(from, to))]) << t.shift
}

func rowStart(row int) int { return row * (row + 1) / 2 }

// shortestPaths needs a connected graph that is within the limits.
func shortestPaths(ctx context.Context, g *Graph) (Paths, error) {
	arcs := g.adjacency()
	t := &table{routers: len(arcs), cells: make([]uint32, rowStart(len(arcs)))}
	// No path is longer than the detour by router 0.
	longest := 2 * slices.Max(newSearch(arcs).from(0))
	t.shift = max(0, bits.Len64(uint64(longest))-32)

	var rows atomic.Int64
	var workers sync.WaitGroup
	most := make([]uint32, runtime.GOMAXPROCS(0))
	for worker := range most {
		workers.Go(func() {
			s := newSearch(arcs)
			for row := int(rows.Add(1)) - 1; row < t.routers && ctx.Err() == nil; row = int(rows.Add(1)) - 1 {
				most[worker] = max(most[worker], t.fill(row, s.from(Router(row))))
			}
		})
	}
	workers.Wait()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	t.most = time.Duration(slices.Max(most)) << t.shift
	return t, nil
}

// fill stores a row and returns its greatest cell.
func (t *table) fill(row int, delays []time.Duration) uint32 {
	cells := t.cells[rowStart(row):rowStart(row+1)]
	for i := range cells {
		cells[i] = uint32(delays[i] >> t.shift)
	}
	return slices.Max(cells)
}
