package hostcmd

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/windows"
)

func usualDirs() []string {
	var dirs []string
	for _, place := range [][2]string{
		{"ProgramFiles", `GitHub CLI`}, {"ProgramFiles", `Git\cmd`}, {"ProgramFiles", `Docker\Docker\resources\bin`},
		{"LocalAppData", `Programs\GitHub CLI`}, {"LocalAppData", `Programs\Git\cmd`}, {"LocalAppData", `Microsoft\WinGet\Links`},
		{"UserProfile", `scoop\shims`}, {"ProgramData", `chocolatey\bin`},
	} {
		if root := os.Getenv(place[0]); root != "" {
			dirs = append(dirs, filepath.Join(root, place[1]))
		}
	}
	return dirs
}

func hideWindow(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}

// killTogether does nothing here: git's children end when their pipes close.
func killTogether(*exec.Cmd) {}
