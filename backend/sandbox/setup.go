package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"pinbox/backend/box"
	"pinbox/backend/fault"
	"pinbox/backend/plain"
)

// RunSetup returns the job that runs a sandbox's set-up commands again, from the first.
func (m *Manager) RunSetup(ctx context.Context, name string) (*Job, error) {
	job, err := m.Start(ctx, name, Observer{})
	if err != nil {
		return nil, err
	}
	if m.settingUp(job.Sandbox.ID) {
		return nil, fault.New(fault.Conflict, "setup_running", "The set-up commands are still running.",
			"Wait for them, or stop the sandbox to end them.").WithCommand("pinbox logs " + job.Sandbox.Name)
	}
	job.work = nothing
	job.Sandbox, err = m.Store.UpdateSandbox(job.Sandbox.ID, func(s *box.Sandbox) { s.Setup = box.Setup{} })
	return job, err
}

func (m *Manager) settingUp(id string) bool { return m.locks().Held(setupLockName(id)) }
func setupLockName(id string) string        { return "setup-" + id }

// pendingStages are the stages to run now that the container has started, in order.
func pendingStages(sandbox box.Sandbox) (create, start []box.Stage) {
	on := func(occasion box.Occasion) []box.Stage {
		return slices.DeleteFunc(slices.Clone(sandbox.Runtime.Stages), func(stage box.Stage) bool { return stage.When != occasion })
	}
	if !sandbox.Setup.Created {
		create = on(box.OnCreate)
		if command := sandbox.Plan.SetupCommand; command != "" {
			create = append(create, box.Stage{Name: "workflow set-up", Commands: [][]string{{"/bin/sh", "-c", command}}})
		}
	}
	return create, slices.Concat(on(box.OnStart), on(box.OnAttach))
}

// setUp runs the pending stages. It holds its own lock, so the sandbox can be used meanwhile.
func (r *run) setUp(ctx context.Context) error {
	create, start := pendingStages(r.record())
	if len(create)+len(start) == 0 {
		return nil
	}
	release, err := r.locks().Exclusive(ctx, setupLockName(r.id))
	if err != nil {
		return err
	}
	defer release()
	if err = r.runStages(ctx, create); err == nil {
		err = r.update(func(s *box.Sandbox) { s.Setup.Created = true })
	}
	if err == nil {
		err = r.runStages(ctx, start)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return r.update(func(s *box.Sandbox) {
		s.Setup.State, s.Setup.Failure = box.Done, fault.From(err)
		if err != nil {
			s.Setup.State = box.Broken
		}
	})
}

func (r *run) runStages(ctx context.Context, stages []box.Stage) error {
	log := r.reporter().Log
	for _, stage := range stages {
		if err := r.update(func(s *box.Sandbox) { s.Setup.State, s.Setup.Stage, s.Setup.Failure = box.Running, stage.Name, nil }); err != nil {
			return err
		}
		env, err := r.Planner.Env(r.record().Plan)
		if err != nil {
			return err
		}
		shell := r.Driver.Shell(r.record(), env)
		var hidden []string
		for _, entry := range env {
			_, value, _ := strings.Cut(entry, "=")
			hidden = append(hidden, value)
		}
		for _, name := range shell.HostEnv {
			hidden = append(hidden, os.Getenv(name))
		}
		_, _ = fmt.Fprintf(log, "Running %s\n", stage.Name)
		failures := make([]error, len(stage.Commands))
		var all sync.WaitGroup
		for i, command := range stage.Commands {
			all.Go(func() { failures[i] = r.runCommand(ctx, shell, stage.Name, command, hidden, log) })
		}
		all.Wait()
		if err := errors.Join(failures...); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) runCommand(ctx context.Context, shell box.Shell, stage string, command, hidden []string, log io.Writer) error {
	// The log is kept on disk and shown in the UI, where no value from the host may be.
	masked := plain.Masked(log, hidden)
	defer masked.Close()
	code, err := r.Driver.Exec(ctx, shell, command, masked)
	if err != nil || code == 0 {
		return err
	}
	name := r.record().Name
	return fault.New(fault.Failed, "setup_failed", fmt.Sprintf("%s failed with exit code %d.", stage, code),
		"The sandbox is usable. Read its log, mend the cause, and run the set-up again.").WithCommand("pinbox setup " + name)
}
