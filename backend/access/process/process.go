// Package process runs programs in a sandbox and adds what the engine's exec lacks: signals, and an
// end to the processes of a client that has gone.
package process

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"

	"pinbox/backend/box"
	"pinbox/backend/docker"
)

// Tools is the folder of the programs that Pinbox adds to every image.
const Tools = "/.pinbox/bin"

// The streams and the terminal size of a process.
type (
	Streams = docker.Streams
	Size    = docker.Size
)

// Target is a running sandbox.
type Target struct {
	Engine *docker.Engine
	Shell  box.Shell
}

// Command is a program to run as the sandbox's user.
type Command struct {
	// Args is the user's shell when empty.
	Args []string
	// Env is added to the sandbox's environment.
	Env []string
	// Dir is the workspace when empty.
	Dir string
	Streams
	// Terminal gives the program a terminal, whose output all goes to Stdout.
	Terminal *Terminal
	// Signals delivers names, such as INT, for the program's process group.
	Signals <-chan string
}

// Terminal describes the client's terminal.
type Terminal struct {
	Term    string
	Size    Size
	Resized <-chan Size
}

// Offer puts a size in a channel with room for one, in place of one that is still waiting.
func Offer(resized chan Size, size Size) {
	for {
		select {
		case resized <- size:
			return
		case <-resized:
		}
	}
}

// Run runs a command and returns its exit code. Cancelling ctx hangs up on its session, and so does
// the death of this process.
func (t Target) Run(ctx context.Context, c Command) (int, error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	started := &pidReader{next: c.Stdout, known: make(chan struct{})}
	p := t.process(c, started)

	// The connection outlives ctx, so that the pid of a process that is just starting is still learnt.
	attached, detach := context.WithCancel(context.WithoutCancel(ctx))
	defer detach()
	ended := make(chan struct{})
	var code int
	var err error
	go func() {
		defer close(ended)
		defer started.giveUp()
		code, err = t.Engine.Exec(attached, t.Shell.Container, p)
	}()
	line := lifeline{target: t, started: started}
	if line.follow(ctx, c.Signals, ended) {
		line.hangUp(ctx)
		return 0, ctx.Err()
	}
	if err != nil { // Such as a closed pipe, which leaves the program running.
		line.hangUp(ctx)
		return 0, err
	}
	line.release()
	return code, nil
}

func (t Target) process(c Command, started *pidReader) docker.Process {
	p := docker.Process{User: t.Shell.User, Dir: c.Dir, Streams: Streams{Stdout: started, Stderr: c.Stderr}}
	if p.Dir == "" {
		p.Dir = box.WorkspaceDir
	}
	if c.Stdin != nil {
		p.Stdin = gated{open: started.known, Reader: c.Stdin}
	}
	script := `echo "` + pidPrefix + `$$"; exec "$@"`
	env := []string{"SHELL=" + t.Shell.Program}
	if terminal := c.Terminal; terminal != nil {
		p.TTY, p.Size, p.Resize = true, terminal.Size, terminal.Resized
		env = append(env, "TERM="+commonTerm(terminal.Term))
		// Older engines set the size only after the start, too late for a program that asks once.
		script = fmt.Sprintf("stty rows %d cols %d 2>/dev/null; %s", terminal.Size.Rows, terminal.Size.Cols, script)
	}
	p.Env = slices.Concat(env, t.Shell.Env, c.Env)
	if len(c.Args) == 0 {
		c.Args = []string{t.Shell.Program}
	}
	p.Command = append([]string{"/bin/sh", "-c", script, "pinbox"}, c.Args...)
	return p
}

// commonTerm replaces the names, such as xterm-kitty, that slim images have no description of.
func commonTerm(name string) string {
	if slices.Contains([]string{"dumb", "vt100", "linux", "xterm", "screen", "screen-256color"}, name) {
		return name
	}
	return "xterm-256color"
}

// Perl runs one of Pinbox's own scripts, which must end when its input does.
func (t Target) Perl(ctx context.Context, script string, streams Streams, args ...string) error {
	stderr := NewComplaint()
	streams.Stderr = &stderr
	code, err := t.Engine.Exec(ctx, t.Shell.Container, docker.Process{
		Command: append([]string{Tools + "/perl", "-e", script, "--"}, args...),
		Env:     []string{"LC_ALL=C", "PERL5OPT=", "PERL_UNICODE=0"}, User: t.Shell.User, Dir: "/", Streams: streams,
	})
	switch {
	case err != nil || code == 0:
		return err
	case code == killedCode:
		return errStopped
	}
	return errToolFailed.WithDetails(stderr.Lines()...)
}

// gated holds input back until the pid is known, because a terminal would echo it first.
type gated struct {
	open <-chan struct{}
	io.Reader
}

func (g gated) Read(p []byte) (int, error) {
	<-g.open
	return g.Reader.Read(p)
}

const (
	pidPrefix  = "pinbox-pid "
	maxPIDLine = 64
)

// pidReader takes the line with the pid off the start of a process's output.
type pidReader struct {
	next io.Writer
	// pid may be read once known is closed. It is 0 for a process that never started.
	pid   int
	known chan struct{}
	line  []byte
	past  bool
}

func (r *pidReader) Write(p []byte) (int, error) {
	rest := p
	if !r.past {
		r.line = append(r.line, p...)
		first, after, whole := bytes.Cut(r.line, []byte("\n"))
		if !whole && len(r.line) < maxPIDLine {
			return len(p), nil
		}
		rest = r.line // The engine's own complaint comes in place of the line.
		if _, err := fmt.Sscanf(string(first), pidPrefix+"%d", &r.pid); err == nil {
			rest = after
		}
		r.giveUp()
	}
	if r.next == nil || len(rest) == 0 {
		return len(p), nil
	}
	_, err := r.next.Write(rest)
	return len(p), err
}

func (r *pidReader) giveUp() {
	if !r.past {
		r.past = true
		close(r.known)
	}
}
