package editor

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pinbox/backend/fault"
	"pinbox/backend/hostcmd"
)

// failsWithin is how long a program is watched. Launchers end sooner, and terminals stay.
const failsWithin = time.Second

// Start starts the editor, which outlives Pinbox.
func (l Launch) Start() error {
	failed := func(err error) error {
		return fault.New(fault.Failed, "editor_failed", fmt.Sprintf("%s did not start: %v.", l.Title, err), "Check that it starts by itself.")
	}
	program, err := hostcmd.Find(l.args[0])
	if err != nil {
		return failed(fmt.Errorf("%s: %w", l.args[0], err))
	}
	command := exec.Command(program, l.args[1:]...)
	command.Env = slices.DeleteFunc(hostcmd.Environ(), lendsAccess)
	command.SysProcAttr = detached()
	if err := command.Start(); err != nil {
		return failed(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- command.Wait() }()
	select {
	case err := <-ended:
		if err != nil {
			return failed(err)
		}
	case <-time.After(failsWithin):
	}
	return nil
}

// lendsAccess matches the variables that hold a sign-in, or lead back to the user's own editor.
func lendsAccess(entry string) bool {
	name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
	return strings.HasSuffix(name, "_TOKEN") || strings.HasSuffix(name, "_ASKPASS") || strings.HasPrefix(name, "VSCODE_") ||
		name == "SSH_AUTH_SOCK" || name == "ELECTRON_RUN_AS_NODE"
}

func find(programs []string) string {
	for _, program := range programs {
		if _, err := os.Stat(program); err == nil && filepath.IsAbs(program) {
			return program
		}
		// The ZFS event daemon is called zed too.
		if path, err := hostcmd.Find(program); err == nil && filepath.Base(filepath.Dir(path)) != "sbin" {
			return path
		}
	}
	return ""
}
