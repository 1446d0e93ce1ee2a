// Package hostcmd finds and runs the host's programs, also when Pinbox was started from a desktop
// and so lacks the shell's PATH.
package hostcmd

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// ErrMissing says that a program is not installed.
var ErrMissing = errors.New("the program is not installed")

// Find returns the path of a program: on PATH, or else in the places where installers put it.
func Find(name string) (string, error) {
	if path, err := exec.LookPath(name); err == nil {
		return path, nil
	}
	if filepath.Base(name) != name {
		return "", ErrMissing
	}
	for _, dir := range usualDirs() {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil && filepath.IsAbs(path) {
			return path, nil
		}
	}
	return "", ErrMissing
}

// Command prepares a program to run with Environ and with no console window. Its only error is ErrMissing.
func Command(ctx context.Context, name string, args ...string) (*exec.Cmd, error) {
	path, err := Find(name)
	if err != nil {
		return nil, err
	}
	command := exec.CommandContext(ctx, path, args...)
	command.Env = Environ()
	// A grandchild may keep the pipes open after the program has been killed.
	command.WaitDelay = time.Second
	hideWindow(command)
	return command, nil
}

// Environ is Pinbox's environment with the usual places at the end of PATH, so that a child finds
// programs as Find does.
func Environ() []string {
	dirs := filepath.SplitList(os.Getenv("PATH"))
	for _, dir := range usualDirs() {
		if filepath.IsAbs(dir) && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	env := without(os.Environ(), func(name string) bool { return name == "PATH" })
	return append(env, "PATH="+strings.Join(dirs, string(os.PathListSeparator)))
}

// without drops the variables whose names, in upper case, match.
func without(env []string, match func(name string) bool) []string {
	return slices.DeleteFunc(env, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return match(strings.ToUpper(name))
	})
}
