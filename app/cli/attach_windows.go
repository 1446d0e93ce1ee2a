package cli

import (
	"errors"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

var passedSignals = map[os.Signal]string{syscall.SIGINT: "INT", syscall.SIGTERM: "TERM"}

// resizeHints ticks, because a console sends no signal when its size changes.
func resizeHints() <-chan time.Time { return time.Tick(250 * time.Millisecond) }

func interpretEscapes() (restore func()) {
	console := windows.Handle(os.Stdout.Fd())
	var mode uint32
	_ = windows.GetConsoleMode(console, &mode)
	_ = windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING|windows.DISABLE_NEWLINE_AUTO_RETURN)
	return func() { _ = windows.SetConsoleMode(console, mode) }
}

func isBrokenPipe(err error) bool {
	return errors.Is(err, windows.ERROR_BROKEN_PIPE) || errors.Is(err, windows.ERROR_NO_DATA)
}
