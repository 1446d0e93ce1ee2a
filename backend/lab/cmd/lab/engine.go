package main

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"

	"pinbox/backend/lab/engine"
)

// longLived is the lab of `up`, `exec` and `down`.
var longLived = &engine.Engine{Dir: "/var/tmp/pinbox-lab"}

func runCommand() *cobra.Command {
	options := engine.Options{Progress: os.Stderr}
	var guest bool
	cmd := &cobra.Command{
		Use:   "run -- COMMAND...",
		Short: "Start a lab, run a command in it and remove it",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, argv []string) error {
			signals := catchSignals()
			if guest {
				return runAsGuest(argv, signals)
			}
			e, err := engine.StartLab(options)
			if err != nil {
				return err
			}
			err = foreground(e.Command(argv...), signals)
			if removal := e.Remove(); removal != nil {
				return errors.Join(err, removal)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&options.Podman, "podman", false, "make the engine Podman")
	cmd.Flags().BoolVar(&guest, "user-engine", runtime.GOOS != "linux" || os.Geteuid() != 0, "use your own engine in place of a private one")
	return cmd
}

func upCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "up",
		Short: "Start a lab that stays until `lab down`",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if longLived.Running() {
				return nil
			}
			if err := longLived.Remove(); err != nil {
				return err
			}
			_, err := engine.StartLab(engine.Options{Dir: longLived.Dir, Progress: os.Stderr})
			return err
		},
	}
}

func execCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "exec -- COMMAND...",
		Short: "Run a command in the lab that is up",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, argv []string) error {
			if !longLived.Running() {
				return errNotUp
			}
			return foreground(longLived.Command(argv...), catchSignals())
		},
	}
}

func downCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "down",
		Short: "Remove the lab that is up",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return longLived.Remove() },
	}
}

// catchSignals keeps this process alive through Ctrl+C, so that it can clean up.
func catchSignals() <-chan os.Signal {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	return signals
}

// foreground runs cmd on this process's terminal and passes signals on to it.
func foreground(cmd *exec.Cmd, signals <-chan os.Signal) error {
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() {
		for sig := range signals {
			_ = cmd.Process.Signal(sig) // It may have ended already.
		}
	}()
	return cmd.Wait()
}
