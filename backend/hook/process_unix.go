//go:build unix

package hook

import (
	"os/exec"
	"syscall"
)

const powerShell = "pwsh"

// runWithChildren runs a command and ends whatever it leaves running. In a session of its own, a
// hook that asks the terminal for something fails at once.
func runWithChildren(command *exec.Cmd) error {
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	if err := command.Start(); err != nil {
		return err
	}
	err := command.Wait()
	_ = command.Cancel()
	return err
}
