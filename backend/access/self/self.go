// Package self tells other programs how to run this installation's CLI.
package self

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"

	"pinbox/backend/fault"
	"pinbox/backend/home"
	"pinbox/backend/hostcmd"
)

const cliPackage = "pinbox/app/cmd/pinbox"

var errNoCLI = fault.New(fault.Unavailable, "cli_missing", "This needs the pinbox command, which is not installed.",
	"Put it beside the desktop program, or on your PATH.")

// Command returns the arguments that run a subcommand on these folders, whatever the environment.
func Command(folders home.Folders, subcommand string) ([]string, error) {
	path, err := cli()
	if err != nil {
		return nil, err
	}
	if folders.Config != folders.Data { // The OS's usual folders, which no PINBOX_HOME names.
		return []string{path, subcommand, "--home="}, nil
	}
	return []string{path, subcommand, "--home=" + folders.Data}, nil
}

func cli() (string, error) {
	running, err := os.Executable()
	if err != nil {
		return "", err
	}
	if build, ok := debug.ReadBuildInfo(); !ok || build.Path != cliPackage {
		running, _ = hostcmd.Find(filepath.Join(filepath.Dir(running), "pinbox"))
	}
	// A package manager's link outlives the version that it points to.
	if onPath, err := hostcmd.Find("pinbox"); err == nil && (running == "" || sameFile(onPath, running)) {
		return filepath.Abs(onPath)
	}
	if running == "" {
		return "", errNoCLI
	}
	return running, nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// ShellLine quotes arguments for a Unix shell.
func ShellLine(args []string) string {
	quoted := make([]string, len(args))
	for i, arg := range args {
		quoted[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}
