package docker

import (
	"context"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/docker/docker/api/types"
	"github.com/docker/docker/api/types/container"
)

const (
	heartbeatEvery = 3 * time.Second
	// Not every engine passes on the end of stdin, so silence ends the container too.
	untilSilence = `while read -r -t 30; do :; done`
)

// Run runs a container to its end and returns its exit code. The container is gone by then,
// after a cancellation too. Give it Temporary labels.
func (e *Engine) Run(ctx context.Context, spec Spec, streams Streams) (int, error) {
	c, err := e.connect(ctx)
	if err != nil {
		return 0, err
	}
	spec.temporary = true
	id, err := e.CreateContainer(ctx, spec)
	if err != nil {
		return 0, err
	}
	defer e.discard(ctx, id) //nolint:errcheck // What is left removes itself, or is swept.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	exited, failed := c.ContainerWait(ctx, id, container.WaitConditionNextExit)
	attached, err := e.attachAndStart(ctx, id, true)
	if err != nil {
		return 0, err
	}
	if streams.Stdin == nil {
		streams.Stdin = strings.NewReader("")
	}
	attached.Reader = readAhead(ctx, attached.Reader, func(ctx context.Context) bool {
		found, err := c.ContainerInspect(ctx, id)
		return err == nil && found.State.Running
	})
	if err := pump(ctx, attached, streams, false); err != nil {
		return 0, err
	}
	select {
	case result := <-exited:
		return int(result.StatusCode), nil
	case err := <-failed:
		return 0, e.explain(err)
	}
}

// Borrowed is an idle container for running processes in. It ends by itself if this process dies.
type Borrowed struct {
	ID string
	// Close removes the container and returns once it is gone. It may be called more than once.
	Close func() error
}

// Borrow starts an idle container from an image that has bash. Give it Temporary labels. If this
// process dies, the container runs the spec's command, if any, before it ends.
func (e *Engine) Borrow(ctx context.Context, spec Spec) (*Borrowed, error) {
	spec.temporary = true
	spec.Command = append([]string{"bash", "-c", untilSilence + `; "$@"`, "idle"}, spec.Command...)
	id, err := e.CreateContainer(ctx, spec)
	if err != nil {
		return nil, err
	}
	attached, err := e.attachAndStart(ctx, id, true)
	if err != nil {
		_ = e.discard(ctx, id)
		return nil, err
	}
	go func() {
		for {
			time.Sleep(heartbeatEvery)
			if _, err := io.WriteString(attached.Conn, "\n"); err != nil {
				return
			}
		}
	}()
	return &Borrowed{ID: id, Close: sync.OnceValue(func() error {
		defer attached.Close()
		return e.discard(ctx, id)
	})}, nil
}

// Start starts a container and returns its output from the first byte. Closing that leaves the
// container running.
func (e *Engine) Start(ctx context.Context, id string) (io.ReadCloser, error) {
	attached, err := e.attachAndStart(ctx, id, false)
	if err != nil {
		return nil, err
	}
	reader, writer := io.Pipe()
	ctx, cancel := context.WithCancel(ctx)
	go func() { writer.CloseWithError(pump(ctx, attached, Streams{Stdout: writer, Stderr: writer}, false)) }()
	return output{PipeReader: reader, disconnect: cancel}, nil
}

type output struct {
	*io.PipeReader
	disconnect func()
}

func (o output) Close() error {
	o.disconnect()
	return o.PipeReader.Close()
}

func (e *Engine) attachAndStart(ctx context.Context, id string, stdin bool) (types.HijackedResponse, error) {
	c, err := e.connect(ctx)
	if err != nil {
		return types.HijackedResponse{}, err
	}
	attached, err := c.ContainerAttach(ctx, id, container.AttachOptions{Stream: true, Stdin: stdin, Stdout: true, Stderr: true})
	if err != nil {
		return attached, e.explain(err)
	}
	// Docker can leak a mount when a start is abandoned halfway.
	ctx, cancel := Cleanup(ctx)
	defer cancel()
	if err := c.ContainerStart(ctx, id, container.StartOptions{}); err != nil {
		attached.Close()
		return attached, e.explain(err)
	}
	return attached, nil
}

func (e *Engine) discard(ctx context.Context, id string) error {
	ctx, cancel := Cleanup(ctx)
	defer cancel()
	return e.RemoveContainer(ctx, id)
}
