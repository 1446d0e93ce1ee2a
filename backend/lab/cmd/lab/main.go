// Command lab runs commands beside a private Docker engine. See docs/testing.md.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/spf13/cobra"
)

func main() {
	root := &cobra.Command{Use: "lab", Short: "Pinbox's test lab", SilenceUsage: true, SilenceErrors: true}
	root.CompletionOptions.DisableDefaultCmd = true
	root.AddCommand(runCommand(), upCommand(), execCommand(), downCommand(), serveCommand())
	err := root.Execute()
	if exit, ok := err.(*exec.ExitError); ok { //nolint:errorlint // A wrapped one is a failure of ours, with a message.
		os.Exit(exit.ExitCode())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "lab:", err)
		os.Exit(1)
	}
}

var errNotUp = errors.New("no lab is up; start one with `lab up`")
