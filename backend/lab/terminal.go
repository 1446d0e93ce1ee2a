package lab

import (
	"io"

	"github.com/creack/pty"
)

// OnTerminal runs pinbox on a terminal with these lines typed ahead. The screen is in Stdout.
func (w *World) OnTerminal(typed string, args ...string) Result {
	w.t.Helper()
	command := w.Command("pinbox", args...)
	terminal, err := pty.StartWithSize(command, &pty.Winsize{Rows: 50, Cols: 250})
	if err != nil {
		w.t.Fatalf("%v", err)
	}
	defer terminal.Close()
	_, _ = io.WriteString(terminal, typed)
	screen, _ := io.ReadAll(terminal) // It ends with an error when the program does.
	_ = command.Wait()
	return Result{Stdout: string(screen), Code: command.ProcessState.ExitCode()}
}
