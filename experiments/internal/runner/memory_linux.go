package runner

import (
	"fmt"
	"os"
	"strings"
)

// PeakRSS does not ask getrusage, whose peak on Linux includes that of the process which started
// this one.
func PeakRSS() int64 {
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		return 0
	}
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kib int64
	if _, err := fmt.Sscan(rest, &kib); err != nil {
		return 0
	}
	return kib << 10
}
