//go:build !unix

package runner

import "runtime"

// PeakRSS is estimated by the memory that Go has obtained from the system, which never shrinks.
func PeakRSS() int64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.Sys)
}
