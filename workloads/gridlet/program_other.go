//go:build !unix

package gridlet

import "os/exec"

// endWithOffspring does nothing where there are no process groups.
func endWithOffspring(*exec.Cmd) {}
