package node

import (
	"fmt"
	"runtime/debug"
	"time"

	"idlewild/actors/internal/event"
)

// limit is the cause of a panic by which the engine stops a handler. Its stack says nothing.
type limit struct{ error }

// PeerError is a panic in a peer.
type PeerError struct {
	Peer event.Addr
	At   time.Duration

	During, Cause string
	Stack         []byte
}

func (f *PeerError) Error() string {
	text := fmt.Sprintf("peer %d failed at %v during %s: %s", f.Peer.Peer(), f.At, f.During, f.Cause)
	if f.Stack != nil {
		text += "\n\n" + string(f.Stack)
	}
	return text
}

// Before reports whether f is the one to report when other, which may be nil, happened too.
func (f *PeerError) Before(other *PeerError) bool {
	return other == nil || f.At < other.At || f.At == other.At && f.Peer < other.Peer
}

// fail must be called by the deferred function that recovered cause, where the stack still stands.
func (s *Station) fail(cause any, peer event.Addr, at time.Duration, during string) {
	failure := &PeerError{Peer: peer, At: at, During: during}
	if broken, ok := cause.(limit); ok {
		failure.Cause = broken.Error()
		s.world.Halt.Store(true)
	} else {
		failure.Cause, failure.Stack = fmt.Sprint("panic: ", cause), debug.Stack()
	}
	if failure.Before(s.Failure) {
		s.Failure = failure
	}
}
