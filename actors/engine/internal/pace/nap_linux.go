package pace

import (
	"time"

	"golang.org/x/sys/unix"
)

// nap sleeps in the kernel, which wakes several times more punctually than time.Sleep.
func nap(d time.Duration) {
	span := unix.NsecToTimespec(int64(d))
	_ = unix.Nanosleep(&span, nil) // A signal only ends it early, and the caller looks at the clock.
}
