//go:build unix

package hostcmd

import (
	"os"
	"os/exec"
	"syscall"
)

func usualDirs() []string {
	dirs := []string{
		"/opt/homebrew/bin", "/usr/local/bin", "/opt/local/bin", "/home/linuxbrew/.linuxbrew/bin",
		"/snap/bin", "/run/current-system/sw/bin", "/nix/var/nix/profiles/default/bin", "/usr/bin", "/bin",
	}
	if home, err := os.UserHomeDir(); err == nil {
		for _, dir := range []string{".local/bin", "bin", "go/bin", ".nix-profile/bin", ".linuxbrew/bin", ".local/share/mise/shims", ".asdf/shims", ".docker/bin"} {
			dirs = append(dirs, home+"/"+dir)
		}
	}
	return dirs
}

func hideWindow(*exec.Cmd) {}

// killTogether makes a cancelled command take its children with it.
func killTogether(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
