package sandbox

import (
	"context"

	"pinbox/backend/box"
	"pinbox/backend/fault"
)

// Dropped says what a rebuild would drop: the changes outside the workspace and the home folder.
func (m *Manager) Dropped(ctx context.Context, name string) ([]string, error) {
	sandbox, err := m.Ready(name)
	if err != nil {
		return nil, err
	}
	return m.Driver.Installed(ctx, sandbox)
}

// Rebuild returns the job that gives a sandbox a new container from its profile as that is now.
// The workspace and the home folder stay, and the hook does not run again.
func (m *Manager) Rebuild(ctx context.Context, name string) (*Job, error) {
	sandbox, release, err := m.LockReady(ctx, name)
	if err != nil {
		return nil, err
	}
	plan, err := m.Planner.Plan(sandbox.Pin, sandbox.Options)
	if fault.Code(err) == box.CodeNoProfile {
		// The profile was removed, so the repository's applies, if it has one.
		sandbox.Options.Profile = ""
		plan, err = m.Planner.Plan(sandbox.Pin, sandbox.Options)
	}
	if err == nil {
		sandbox, err = m.Store.UpdateSandbox(sandbox.ID, func(s *box.Sandbox) {
			s.Steps, s.Failure, s.Question, s.CancelAsked = nil, nil, nil, false
		})
	}
	if err != nil {
		release()
		return nil, err
	}
	// The receipt goes on naming the hook that did run.
	plan.Hook, plan.HookNeedsApproval, plan.StartBranch = sandbox.Plan.Hook, sandbox.Plan.HookNeedsApproval, sandbox.Plan.StartBranch
	work := func(r *run, ctx context.Context) error { return r.rebuild(ctx, plan) }
	return &Job{Sandbox: sandbox, manager: m, release: release, work: work}, nil
}

// rebuild keeps the old container until the new image exists, so a failed build changes nothing.
func (r *run) rebuild(ctx context.Context, plan box.Plan) error {
	if err := r.prepare(ctx); err != nil {
		return err
	}
	var runtime box.Runtime
	var warnings []box.Warning
	err := r.step(ctx, stepImage, "Prepare the image", func() (err error) {
		next, report := r.record(), r.reporter()
		next.Plan = plan
		report.Warn = func(warning box.Warning) { warnings = append(warnings, warning) }
		runtime, err = r.Driver.Image(ctx, next, report)
		return err
	})
	if err != nil {
		return err
	}
	return r.step(ctx, stepStart, "Replace the container", func() error {
		if err := r.Driver.RemoveContainer(ctx, r.id); err != nil {
			return err
		}
		err := r.update(func(s *box.Sandbox) {
			s.Plan, s.Runtime, s.Warnings, s.Setup = plan, &runtime, warnings, box.Setup{}
		})
		if err != nil {
			return err
		}
		launch, err := r.launch(ctx)
		if launch.NewHome {
			r.reporter().Warn(warnNewHome)
		}
		return err
	})
}
