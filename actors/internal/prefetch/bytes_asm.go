//go:build amd64 || arm64

package prefetch

import "unsafe"

// Bytes prefetches size bytes from p. It is only a hint, and safe for any address.
//
//go:noescape
func Bytes(p unsafe.Pointer, size uintptr)
