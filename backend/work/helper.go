package work

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"pinbox/backend/box"
	"pinbox/backend/docker"
	"pinbox/backend/excerpt"
	"pinbox/backend/fault"
)

// A workspace can make git wait for ever, with a named pipe in place of a file.
const (
	surveyLimit   = time.Minute
	readLimit     = 5 * time.Minute
	transferLimit = time.Hour
)

const (
	helperMemory = 4 << 30
	memoryDir    = "/run/memory"
	// exitTimedOut is how timeout(1) ends.
	exitTimedOut = 124
)

var errUnreadable = fault.New(fault.Failed, "workspace_unreadable", "Git cannot read the sandbox's repository.",
	"Look at it from inside, or copy the files out with pinbox cp.")

// runner runs a script on a workspace.
type runner func(ctx context.Context, limit time.Duration, s script, stdin io.Reader, stdout io.Writer) error

const (
	readOnly = true
	writable = false
)

// helper returns a runner that starts a helper for each script. A helper outlives a killed Pinbox
// until its script ends, so that it leaves no lock behind in the workspace.
func (d *Desk) helper(sandbox box.Sandbox, readOnly bool) runner {
	return func(ctx context.Context, limit time.Duration, s script, stdin io.Reader, stdout io.Writer) error {
		spec, err := d.helperSpec(ctx, sandbox, readOnly)
		if err != nil {
			return err
		}
		spec.Command, spec.User = command(limit, s), userFor(sandbox, readOnly)
		complaints := make(excerpt.Head, 0, 1000)
		code, err := d.Engine.Run(ctx, spec, docker.Streams{Stdin: stdin, Stdout: stdout, Stderr: &complaints})
		return outcome(code, err, limit, complaints)
	}
}

func (d *Desk) helperSpec(ctx context.Context, sandbox box.Sandbox, readOnly bool) (docker.Spec, error) {
	spec, err := d.Helpers.Helper(ctx, sandbox, readOnly)
	spec.MemoryBytes, spec.CapDrop, spec.Access.CapAdd = helperMemory, []string{"ALL"}, []string{"DAC_OVERRIDE"}
	spec.Tmpfs, spec.Env = map[string]string{memoryDir: "mode=1777,size=1g"}, append(spec.Env, "MEMORY_DIR="+memoryDir)
	return spec, err
}

// userFor reads as root, because git passes over a folder that it may not open, such as one made with sudo.
func userFor(sandbox box.Sandbox, readOnly bool) string {
	if readOnly {
		return "0:0"
	}
	return sandbox.Workspace.Owner.String()
}

// stayingHelper is one helper for several scripts, which takes a third of the time of one for each.
type stayingHelper struct {
	read, write runner
	close       func()
}

// openHelper starts a helper on the writable workspace. It outlives a killed Pinbox until the
// scripts that write have ended: each holds a lock on the container's root folder.
func (d *Desk) openHelper(ctx context.Context, sandbox box.Sandbox) (stayingHelper, error) {
	spec, err := d.helperSpec(ctx, sandbox, writable)
	if err != nil {
		return stayingHelper{}, err
	}
	spec.Command = []string{"flock", "/", "true"}
	container := sync.OnceValues(func() (*docker.Borrowed, error) { return d.Engine.Borrow(ctx, spec) })
	go container() //nolint:errcheck // Each script gets the same result.
	as := func(user string, prefix ...string) runner {
		return func(ctx context.Context, limit time.Duration, s script, stdin io.Reader, stdout io.Writer) error {
			started, err := container()
			if err != nil {
				return err
			}
			complaints := make(excerpt.Head, 0, 1000)
			code, err := d.Engine.Exec(ctx, started.ID, docker.Process{
				Command: slices.Concat(prefix, command(limit, s)), User: user,
				Streams: docker.Streams{Stdin: stdin, Stdout: stdout, Stderr: &complaints},
			})
			return outcome(code, err, limit, complaints)
		}
	}
	return stayingHelper{
		read: as(userFor(sandbox, readOnly)), write: as(userFor(sandbox, writable), "flock", "--shared", "/"),
		close: func() {
			if started, err := container(); err == nil {
				_ = started.Close()
			}
		},
	}, nil
}

func command(limit time.Duration, s script) []string {
	return slices.Concat([]string{"timeout", "--kill-after=5", fmt.Sprint(limit.Seconds()), "bash", "-euo", "pipefail", "-c", s.source(), "pinbox"}, s.args)
}

func outcome(code int, err error, limit time.Duration, complaints excerpt.Head) error {
	switch {
	case err != nil || code == 0:
		return err
	case code == exitTimedOut:
		return errUnreadable.WithDetails(fmt.Sprintf("It did not finish in %s.", limit))
	case fault.IsDiskFull(string(complaints)):
		return docker.ErrDiskFull
	}
	// A helper has no token, so git's own words are safe to show.
	return errUnreadable.WithDetails(complaints.Lines()...)
}

// report runs a script and passes its output to read.
func (run runner) report(ctx context.Context, limit time.Duration, s script, read func(*records) error) error {
	return run.exchange(ctx, limit, s, nil, read)
}

// exchange is report for a script that has input.
func (run runner) exchange(ctx context.Context, limit time.Duration, s script, stdin io.Reader, read func(*records) error) error {
	err := pipe(ctx,
		func(ctx context.Context, w io.Writer) error { return run(ctx, limit, s, stdin, w) },
		func(_ context.Context, r io.Reader) error { return read(newRecords(r)) })
	if errors.Is(err, errGarbled) {
		return errUnreadable
	}
	return err
}
