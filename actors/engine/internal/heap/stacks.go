package heap

import (
	"runtime"
	"sync"
)

// RoomyStacks makes new goroutines start with enough stack for a handler, until release is called.
// Growing it anew for each event would take a third of a run's time on goroutines.
//
// The runtime starts a goroutine with the average stack that its last collection saw. So this parks
// enough goroutines with such a stack to set that average.
func RoomyStacks() (release func()) {
	const parked = 512
	var ready, done sync.WaitGroup
	released := make(chan struct{})
	ready.Add(parked)
	for range parked {
		done.Go(func() { park(&ready, released) })
	}
	ready.Wait()
	runtime.GC()
	return func() {
		close(released)
		done.Wait()
	}
}

//go:noinline
func park(ready *sync.WaitGroup, released <-chan struct{}) {
	var frame [6 << 10]byte
	ready.Done()
	<-released
	runtime.KeepAlive(&frame)
}
