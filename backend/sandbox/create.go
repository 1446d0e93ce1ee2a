package sandbox

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"pinbox/backend/box"
	"pinbox/backend/fault"
	"pinbox/backend/lock"
	"pinbox/backend/source"
	"pinbox/backend/store"
)

// MaxDepth is the most history that can be asked for by number.
const MaxDepth = 1_000_000

// Request asks for a sandbox at a resolved source.
type Request struct {
	Pin     source.Pin
	Name    string
	Options box.Options
	// RequestID makes a repeated request return the first one's sandbox.
	RequestID string
	// Resolved is the step that made Pin.
	Resolved box.Step
}

// Observer follows a job. Any field may be nil.
type Observer struct {
	// Changed receives the record after each change.
	Changed func(box.Sandbox)
	// Log receives what is written to the sandbox's log.
	Log io.Writer
	Ask box.Asker
}

// Job is recorded work on a sandbox, and holds its lock. Call Run once.
type Job struct {
	Sandbox box.Sandbox

	manager *Manager
	release lock.Release
	// work is nil when there is nothing to do.
	work func(*run, context.Context) error
}

// Create records a new sandbox, before anything is allocated for it, and returns the job that
// builds it.
func (m *Manager) Create(ctx context.Context, request Request) (*Job, error) {
	if depth := request.Options.Depth; depth < box.FullHistory || depth > MaxDepth {
		return nil, fault.New(fault.Invalid, "depth_invalid", fmt.Sprintf("%d is not a depth of history.", depth),
			fmt.Sprintf("Give a number of commits from 1 to %d, or ask for the full history.", MaxDepth))
	}
	plan, err := m.Planner.Plan(request.Pin, request.Options)
	if err != nil {
		return nil, err
	}
	// A broken env file is better found now than at the first shell.
	if _, err := m.Planner.Env(plan); err != nil {
		return nil, err
	}
	return m.begin(ctx, box.Sandbox{
		Name: request.Name, Pin: request.Pin, Options: request.Options, RequestID: request.RequestID,
		Plan: plan, Steps: []box.Step{request.Resolved},
	}, defaultName(request.Pin))
}

// Fork records a copy of a ready sandbox and returns the job that builds it.
func (m *Manager) Fork(ctx context.Context, name, newName, requestID string) (*Job, error) {
	from, err := m.Ready(name)
	if err != nil {
		return nil, err
	}
	if err := m.checkEngine(ctx, from); err != nil {
		return nil, err
	}
	return m.begin(ctx, box.Sandbox{
		Name: newName, Pin: from.Pin, Options: from.Options, RequestID: requestID, ForkOf: from.ID,
		Plan: from.Plan, Hook: from.Hook,
	}, slug(from.Name)+"-fork")
}

func (m *Manager) begin(ctx context.Context, sandbox box.Sandbox, fallbackName string) (*Job, error) {
	if err := CheckName(sandbox.Name); err != nil {
		return nil, err
	}
	engine, err := m.Driver.Engine(ctx)
	if err != nil {
		return nil, err
	}
	sandbox.ID, sandbox.Engine, sandbox.Phase, sandbox.Created = newID(), engine, box.Creating, time.Now()
	// Locked before it is recorded, so that nobody takes it for an interrupted one.
	release, err := m.Lock(ctx, sandbox.ID)
	if err != nil {
		return nil, err
	}
	m.dropFailedNamesake(ctx, sandbox, cmp.Or(sandbox.Name, fallbackName))
	recorded, err := withFreeName(cmp.Or(sandbox.Name, fallbackName), sandbox.Name == "", func(name string) (box.Sandbox, error) {
		sandbox.Name = name
		return m.Store.AddSandbox(sandbox)
	})
	if err != nil || recorded.ID != sandbox.ID {
		release()
		m.locks().Forget(lockName(sandbox.ID))
		return &Job{Sandbox: recorded, release: release}, err
	}
	return &Job{Sandbox: recorded, manager: m, release: release, work: (*run).create}, nil
}

// withFreeName saves under name or, if that is taken and may be varied, under name-2 and so on.
func withFreeName(name string, vary bool, save func(name string) (box.Sandbox, error)) (box.Sandbox, error) {
	for n := 1; ; n++ {
		saved, err := save(numbered(name, n))
		if !vary || fault.Code(err) != store.CodeNameTaken {
			return saved, err
		}
	}
}

// dropFailedNamesake lets a failed command be run again as it was. Such a record holds nothing.
func (m *Manager) dropFailedNamesake(ctx context.Context, next box.Sandbox, name string) {
	holdsNothing := func() (string, bool) {
		old, err := m.Get(name)
		repeated := old.RequestID != "" && old.RequestID == next.RequestID
		// Two owners' repositories can have one default name.
		meant := next.Name != "" || old.Pin.Repo == next.Pin.Repo && old.Pin.Ref == next.Pin.Ref
		return old.ID, err == nil && old.Name == name && meant && old.Phase == box.Failed && old.Workspace == nil && !repeated
	}
	id, empty := holdsNothing()
	if !empty {
		return
	}
	if release, ok := m.locks().Try(lockName(id)); ok {
		defer release()
		if again, empty := holdsNothing(); empty && again == id {
			_ = m.destroy(ctx, id)
		}
	}
}

// Retry returns the job that finishes a failed or interrupted creation, at the recorded commit.
// For a sandbox that is ready, the job does nothing.
func (m *Manager) Retry(ctx context.Context, name string) (*Job, error) {
	sandbox, err := m.Get(name)
	if err != nil {
		return nil, err
	}
	release, err := m.Lock(ctx, sandbox.ID)
	if err != nil {
		return nil, err
	}
	job := &Job{manager: m, release: release}
	if job.Sandbox, err = m.Get(sandbox.ID); err == nil && (job.Sandbox.Phase == box.Creating || job.Sandbox.Phase == box.Failed) {
		job.work = (*run).resume
		job.Sandbox, err = m.reopen(ctx, job.Sandbox)
	}
	if err != nil {
		release()
	}
	return job, err
}

// reopen readies a record for another attempt. The plan is made again, since mending the profile
// is a usual remedy.
func (m *Manager) reopen(ctx context.Context, sandbox box.Sandbox) (box.Sandbox, error) {
	plan := sandbox.Plan
	engine, err := m.Driver.Engine(ctx)
	if err == nil && sandbox.Workspace != nil {
		err = m.checkEngine(ctx, sandbox)
	}
	if err == nil && sandbox.ForkOf == "" {
		plan, err = m.Planner.Plan(sandbox.Pin, sandbox.Options)
	}
	if err != nil {
		return sandbox, err
	}
	return m.Store.UpdateSandbox(sandbox.ID, func(s *box.Sandbox) {
		s.Phase, s.Plan, s.Engine = box.Creating, plan, engine
		s.Failure, s.Question, s.CancelAsked = nil, nil, false
		s.Steps = stepsNamed(s.Steps, stepResolve)
	})
}

// Cancel asks whichever process is creating or rebuilding the sandbox to stop.
func (m *Manager) Cancel(name string) error {
	sandbox, err := m.Get(name)
	if err != nil {
		return err
	}
	_, err = m.Store.UpdateSandbox(sandbox.ID, func(s *box.Sandbox) { s.CancelAsked = true })
	return err
}

// Run does the job and then runs the sandbox's set-up commands, whose failure is in the record and
// is not an error.
func (j *Job) Run(ctx context.Context, observer Observer) (box.Sandbox, error) {
	defer j.release()
	if j.work == nil {
		return j.Sandbox, nil
	}
	r := j.manager.newRun(j.Sandbox, observer)
	defer r.closeLog()
	if err := r.supervise(ctx, j.work); err != nil {
		return r.record(), err
	}
	j.release()
	err := r.setUp(ctx)
	return r.record(), err
}
