package docker

import (
	"context"
	"errors"
	"io"
	"net"
	"time"

	"github.com/docker/docker/api/types"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/pkg/stdcopy"
)

// Streams are a process's standard streams. A nil one is not connected.
type Streams struct {
	// Stdin is half-closed at its end, but not every engine passes that on: frame what must arrive.
	Stdin  io.Reader
	Stdout io.Writer
	Stderr io.Writer
}

// Size is a terminal's size.
type Size struct{ Rows, Cols uint }

// Process is a command to run in a running container.
type Process struct {
	// Command shows in `docker events`. Env does not.
	Command []string
	Env     []string
	User    string
	Dir     string
	Streams
	// TTY gives the process a terminal, whose output all goes to Stdout.
	TTY bool
	// Size is the terminal's first size, and Resize delivers each change of it.
	Size   Size
	Resize <-chan Size
}

// Exec runs a process and returns its exit code. Cancelling ctx disconnects from the process and
// does not end it.
func (e *Engine) Exec(ctx context.Context, id string, p Process) (int, error) {
	c, err := e.connect(ctx)
	if err != nil {
		return 0, err
	}
	created, err := c.ContainerExecCreate(ctx, id, container.ExecOptions{
		Cmd: p.Command, Env: p.Env, User: p.User, WorkingDir: p.Dir, Tty: p.TTY,
		AttachStdin: p.Stdin != nil, AttachStdout: true, AttachStderr: true,
	})
	if err != nil {
		return 0, e.explain(err)
	}
	attached, err := c.ContainerExecAttach(ctx, created.ID, container.ExecAttachOptions{Tty: p.TTY})
	if err != nil {
		return 0, e.explain(err)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if p.TTY {
		go c.followSize(ctx, created.ID, p.Size, p.Resize)
	} else {
		attached.Reader = readAhead(ctx, attached.Reader, func(ctx context.Context) bool {
			state, err := c.ContainerExecInspect(ctx, created.ID)
			return err == nil && state.Running
		})
	}
	if err := pump(ctx, attached, p.Streams, p.TTY); err != nil {
		return 0, err
	}
	// The engine reports exit code 0 until it has noticed the exit.
	for pause := time.Millisecond; ; pause = min(2*pause, 200*time.Millisecond) {
		state, err := c.ContainerExecInspect(ctx, created.ID)
		if err != nil || !state.Running {
			return state.ExitCode, e.explain(err)
		}
		time.Sleep(pause)
	}
}

func (c *connection) followSize(ctx context.Context, execID string, size Size, changes <-chan Size) {
	for open := true; open; {
		// The first size can arrive before the process has its terminal.
		for range 20 {
			if c.ContainerExecResize(ctx, execID, container.ResizeOptions{Height: size.Rows, Width: size.Cols}) == nil || ctx.Err() != nil {
				break
			}
			time.Sleep(25 * time.Millisecond)
		}
		select {
		case <-ctx.Done():
			return
		case size, open = <-changes:
		}
	}
}

// pump copies a process's streams until its output ends, and closes the connection.
func pump(ctx context.Context, attached types.HijackedResponse, streams Streams, raw bool) error {
	defer attached.Close()
	defer context.AfterFunc(ctx, attached.Close)()
	if streams.Stdin != nil {
		go func() {
			_, _ = io.Copy(attached.Conn, streams.Stdin)
			if !raw { // With a terminal, the engine would drop the remaining output.
				_ = attached.CloseWrite()
			}
		}()
	}
	var err error
	if raw {
		_, err = io.Copy(orDiscard(streams.Stdout), attached.Reader)
	} else {
		_, err = stdcopy.StdCopy(orDiscard(streams.Stdout), orDiscard(streams.Stderr), attached.Reader)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if read, ok := errors.AsType[*net.OpError](err); ok && read.Op == "read" {
		return nil // A process that ends with input unread resets the connection. Its exit code tells the rest.
	}
	return err
}

func orDiscard(w io.Writer) io.Writer {
	if w == nil {
		return io.Discard
	}
	return w
}
