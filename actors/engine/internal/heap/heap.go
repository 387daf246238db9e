// Package heap prepares the Go runtime's memory for a run.
package heap

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
)

const (
	// worthwhile is the size from which address translation shows in a run's speed.
	worthwhile = 16 << 20
	// From the size vast, garbage may be only a fifth of the live heap, and not all of it.
	vast, thriftyPercent = 1 << 30, 20
)

var (
	mu       sync.Mutex
	prepared int64
)

// Expect asks for huge pages under the next size bytes that the process allocates. Peers are
// visited at random, so with small pages most events would also miss the translation cache.
//
// The runtime has no setting for that. So this allocates the room, which stays untouched and costs
// no memory, gives the advice, and frees it for the runtime to use again.
func Expect(size int64) {
	mu.Lock()
	defer mu.Unlock()
	if size < worthwhile || size <= prepared {
		return
	}
	prepared = size
	adviseHuge(min(size, math.MaxInt/4))
	runtime.GC()
	if size >= vast && os.Getenv("GOGC") == "" {
		debug.SetGCPercent(thriftyPercent)
	}
}
