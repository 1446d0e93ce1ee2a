package sandbox

import (
	"context"
	"time"

	"pinbox/backend/box"
	"pinbox/backend/fault"
)

// startCommandsGrace is how long a shell waits for start commands, which may never end.
const startCommandsGrace = 10 * time.Second

var (
	warnNewContainer = box.Warning{
		Code:    "container_replaced",
		Message: "The sandbox's container was removed outside Pinbox and has been made again. /workspace is as it was.",
		Remedy:  "Install again what you had installed outside /workspace and the home folder.",
	}
	warnNewHome = box.Warning{
		Code:    "home_replaced",
		Message: "The volume of the sandbox's home folder was removed outside Pinbox, so the home folder is new.",
		Remedy:  "Set up again what you kept there. /workspace is as it was.",
	}
	// unknownOwner marks a change of owner as begun, so that an interrupted one is done again.
	unknownOwner = box.Owner{UID: -1, GID: -1}
)

// Start starts a sandbox, making its container again if that is gone. The job that it returns runs
// the start commands.
func (m *Manager) Start(ctx context.Context, name string, observer Observer) (*Job, error) {
	sandbox, release, err := m.LockReady(ctx, name)
	if err != nil {
		return nil, err
	}
	defer release()
	r := m.newRun(sandbox, observer)
	defer r.closeLog()
	job := &Job{manager: m, release: release}
	err = r.reserved(ctx, func(r *run, ctx context.Context) error {
		launch, err := r.launch(ctx)
		if err != nil || launch.WasRunning {
			return err
		}
		job.work = nothing
		return r.update(func(s *box.Sandbox) {
			s.CancelAsked = false
			if launch.NewContainer {
				s.Setup = box.Setup{}
				addWarning(s, warnNewContainer)
			}
			if launch.NewHome {
				addWarning(s, warnNewHome)
			}
		})
	})
	job.Sandbox = r.record()
	return job, err
}

func nothing(*run, context.Context) error { return nil }

// launch starts the container, first mending an interrupted change of owner or a pruned image.
func (r *run) launch(ctx context.Context) (box.Launch, error) {
	if err := r.matchOwner(ctx); err != nil {
		return box.Launch{}, err
	}
	launch, err := r.Driver.Start(ctx, r.record())
	if fault.Code(err) != box.CodeImageGone {
		return launch, err
	}
	runtime, err := r.Driver.Image(ctx, r.record(), r.reporter())
	if err == nil {
		err = r.update(func(s *box.Sandbox) { s.Runtime = &runtime })
	}
	if err == nil {
		err = r.matchOwner(ctx)
	}
	if err != nil {
		return launch, err
	}
	return r.Driver.Start(ctx, r.record())
}

func (r *run) matchOwner(ctx context.Context) error {
	sandbox := r.record()
	if sandbox.Workspace.Owner == sandbox.Runtime.Owner {
		return nil
	}
	if err := r.update(func(s *box.Sandbox) { s.Workspace.Owner = unknownOwner }); err != nil {
		return err
	}
	workspace, err := r.Driver.Reown(ctx, r.record())
	if err != nil {
		return err
	}
	return r.update(func(s *box.Sandbox) { s.Workspace = &workspace })
}

// Stop stops a sandbox. Its files stay.
func (m *Manager) Stop(ctx context.Context, name string) error {
	sandbox, release, err := m.LockReady(ctx, name)
	if err != nil {
		return err
	}
	defer release()
	return m.Driver.Stop(ctx, sandbox)
}

// Shell says how to start a process in a sandbox, starting the sandbox if it is stopped. The env
// file is read now, so an edit applies to the next process.
func (m *Manager) Shell(ctx context.Context, name string) (box.Shell, error) {
	sandbox, err := m.ready(m.find(ctx, name))
	if err != nil {
		return box.Shell{}, err
	}
	if running, err := m.Driver.Running(ctx, sandbox); err != nil {
		return box.Shell{}, err
	} else if !running {
		job, err := m.Start(ctx, sandbox.ID, Observer{})
		if err != nil {
			return box.Shell{}, err
		}
		sandbox = job.Sandbox
		done := make(chan struct{})
		m.Background.Go(func(ctx context.Context) {
			defer close(done)
			_, _ = job.Run(ctx, Observer{})
		})
		select {
		case <-done:
		case <-ctx.Done():
		case <-time.After(startCommandsGrace):
		}
	}
	env, err := m.Planner.Env(sandbox.Plan)
	if err != nil {
		return box.Shell{}, err
	}
	return m.Driver.Shell(sandbox, env), nil
}
