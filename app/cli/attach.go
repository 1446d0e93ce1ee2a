package cli

import (
	"context"
	"errors"
	"maps"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"golang.org/x/term"

	"pinbox/app/api"
	"pinbox/backend/access/process"
)

// onTerminal reports whether no standard stream is redirected.
func onTerminal() bool { return interactive() && isTerminal(os.Stdout) }

// notFound is how a shell ends when there is no such program.
const notFound = exitError(127)

// attach runs args in a sandbox on this process's streams and signals, and exits as they do.
func (a *app) attach(ctx context.Context, s *api.Service, name string, args []string, tty bool) error {
	err := a.passThrough(ctx, s, name, args, tty)
	if errors.Is(err, notFound) && len(args) > 0 && isTerminal(os.Stderr) {
		printProblem("note", "The sandbox lacks a program.", nil, "Install it there, or give the repository a layer with its toolchain.", "pinbox repo starter")
	}
	return err
}

func (a *app) passThrough(ctx context.Context, s *api.Service, name string, args []string, tty bool) error {
	target, err := s.Target(ctx, name)
	if err != nil {
		return err
	}
	caught := make(chan os.Signal, len(passedSignals))
	signal.Notify(caught, slices.Collect(maps.Keys(passedSignals))...)
	defer signal.Stop(caught)
	// Catching SIGPIPE turns it into an error, which leaves time to end the command.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	ctx, stop := signal.NotifyContext(context.WithoutCancel(ctx), syscall.SIGHUP)
	defer stop()
	a.releaseSignals()

	command := process.Command{
		Args: args, Signals: signalNames(ctx, caught),
		Streams: process.Streams{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr},
	}
	if tty {
		cooked, err := term.MakeRaw(int(os.Stdin.Fd()))
		if err != nil {
			return err
		}
		defer func() { _ = term.Restore(int(os.Stdin.Fd()), cooked) }()
		defer interpretEscapes()()
		command.Terminal = &process.Terminal{Term: os.Getenv("TERM"), Size: terminalSize(), Resized: terminalSizes(ctx)}
		command.Env = []string{"COLORTERM=" + os.Getenv("COLORTERM")}
	}
	code, err := target.Run(ctx, command)
	switch {
	case ctx.Err() != nil:
		return killedBy(syscall.SIGHUP)
	case isBrokenPipe(err):
		return killedBy(syscall.SIGPIPE)
	case code != 0:
		return exitError(code)
	}
	return err
}

func killedBy(signal syscall.Signal) error { return exitError(128 + int(signal)) }

func signalNames(ctx context.Context, caught <-chan os.Signal) <-chan string {
	names := make(chan string, cap(caught))
	go func() {
		for {
			select {
			case received := <-caught:
				names <- passedSignals[received]
			case <-ctx.Done():
				return
			}
		}
	}()
	return names
}

func terminalSize() process.Size {
	cols, rows, err := term.GetSize(int(os.Stdout.Fd()))
	if err != nil || cols <= 0 || rows <= 0 {
		return process.Size{Rows: 24, Cols: 80}
	}
	return process.Size{Rows: uint(rows), Cols: uint(cols)}
}

func terminalSizes(ctx context.Context) <-chan process.Size {
	sizes := make(chan process.Size)
	last := terminalSize()
	hints := resizeHints()
	go func() {
		for ctx.Err() == nil {
			select {
			case <-hints:
			case <-ctx.Done():
			}
			if size := terminalSize(); size != last {
				last = size
				select {
				case sizes <- size:
				case <-ctx.Done():
				}
			}
		}
	}()
	return sizes
}
