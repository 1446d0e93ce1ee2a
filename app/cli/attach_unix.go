//go:build !windows

package cli

import (
	"errors"
	"os"
	"os/signal"
	"syscall"
)

var passedSignals = map[os.Signal]string{
	syscall.SIGINT: "INT", syscall.SIGTERM: "TERM", syscall.SIGQUIT: "QUIT", syscall.SIGUSR1: "USR1", syscall.SIGUSR2: "USR2",
}

func resizeHints() <-chan os.Signal {
	hints := make(chan os.Signal, 1)
	signal.Notify(hints, syscall.SIGWINCH)
	return hints
}

func interpretEscapes() (restore func()) { return func() {} }

func isBrokenPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }
