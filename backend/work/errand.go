package work

import (
	"context"
	"io"
	"slices"
	"strconv"
	"time"

	"pinbox/backend/box"
	"pinbox/backend/courier"
	"pinbox/backend/credential"
	"pinbox/backend/source"
)

// errand is one courier's visit to a sandbox's git host. It mounts the snapshot that the sandbox
// started from, which no sandbox wrote, and never the workspace.
type errand struct {
	courier *courier.Courier
	pin     source.Pin
	stage   source.Stage
	grant   credential.Grant
}

func (d *Desk) openErrand(ctx context.Context, sandbox box.Sandbox, stage source.Stage) (*errand, error) {
	grant, err := d.Resolver.Credentials.For(stage, sandbox.Pin.Repo)
	if err != nil {
		return nil, err
	}
	var mounts []box.Mount
	for i, layer := range sandbox.Workspace.Layers {
		mounts = append(mounts, box.Mount{Source: layer, Target: "/layers/" + strconv.Itoa(i), ReadOnly: true})
	}
	opened, err := d.Couriers.Open(ctx, mounts...)
	return &errand{courier: opened, pin: sandbox.Pin, stage: stage, grant: grant}, err
}

func (e *errand) close() { _ = e.courier.Close() }

func (e *errand) withToken(ctx context.Context, limit time.Duration, s script, stdin io.Reader, stdout io.Writer) error {
	return e.run(ctx, limit, s, courier.Job{Grants: []credential.Grant{e.grant}, Stdin: stdin, Stdout: stdout})
}

func (e *errand) withoutToken(ctx context.Context, limit time.Duration, s script, stdin io.Reader, stdout io.Writer) error {
	return e.run(ctx, limit, s, courier.Job{Stdin: stdin, Stdout: stdout})
}

func (e *errand) run(ctx context.Context, limit time.Duration, s script, job courier.Job) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	job.Stage, job.Repo, job.Script = e.stage, e.pin.Repo, s.source()
	job.Args = slices.Concat([]string{e.grant.URL, e.pin.Commit}, s.args)
	err := e.courier.Run(ctx, job)
	if err != nil && ctx.Err() == context.DeadlineExceeded {
		return e.stage.Fault(source.ConnectionLost, e.pin.Repo)
	}
	return err
}
