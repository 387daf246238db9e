//go:build unix && !linux

package runner

import (
	"runtime"
	"syscall"
)

// PeakRSS returns the most memory that this process has had.
func PeakRSS() int64 {
	var usage syscall.Rusage
	if syscall.Getrusage(syscall.RUSAGE_SELF, &usage) != nil {
		return 0
	}
	peak := int64(usage.Maxrss) //nolint:unconvert // The field has 32 bits on some systems.
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak << 10
}
