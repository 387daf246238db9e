//go:build unix

package gridlet

import (
	"os/exec"
	"syscall"
)

// endWithOffspring makes the time limit hold for the processes that a program starts, too.
func endWithOffspring(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
