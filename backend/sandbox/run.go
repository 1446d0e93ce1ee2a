package sandbox

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"pinbox/backend/box"
	"pinbox/backend/fault"
)

// The names of the steps.
const (
	stepResolve  = "resolve"
	stepBase     = "base"
	stepCheckout = "checkout"
	stepCopy     = "copy"
	stepHook     = "hook"
	stepImage    = "image"
	stepStart    = "start"
)

const (
	cancelCheckEvery = 200 * time.Millisecond
	undoTimeout      = 2 * time.Minute
)

// ResolveStep is the record of a resolution that began at started and has just ended.
func ResolveStep(started time.Time) box.Step {
	return box.Step{Name: stepResolve, Title: "Resolve the commit", State: box.Done, Started: started, Millis: time.Since(started).Milliseconds()}
}

// run is one process's work on one sandbox: it keeps the record, the steps and the log.
type run struct {
	*Manager
	id       string
	observer Observer
	log      *logFile

	mu      sync.Mutex
	current box.Sandbox
}

func (m *Manager) newRun(sandbox box.Sandbox, observer Observer) *run {
	return &run{Manager: m, id: sandbox.ID, observer: observer, current: sandbox, log: &logFile{path: m.logPath(sandbox.ID)}}
}

func (r *run) closeLog() { r.log.Close() }

func (r *run) record() box.Sandbox {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.current
}

func (r *run) update(change func(*box.Sandbox)) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	changed, err := r.Store.UpdateSandbox(r.id, change)
	if err != nil {
		return err
	}
	r.current = changed
	if r.observer.Changed != nil {
		r.observer.Changed(changed)
	}
	return nil
}

// step records that work runs, and how long it took. A failure is recorded by supervise.
func (r *run) step(ctx context.Context, name, title string, work func() error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err := r.openStep(name, title); err != nil {
		return err
	}
	if err := work(); err != nil {
		return err
	}
	return r.update(func(s *box.Sandbox) { closeStep(s, box.Done) })
}

func (r *run) openStep(name, title string) error {
	return r.update(func(s *box.Sandbox) {
		s.Steps = append(s.Steps, box.Step{Name: name, Title: title, State: box.Running, Started: time.Now()})
	})
}

func runningStep(s *box.Sandbox) *box.Step {
	if n := len(s.Steps); n > 0 && s.Steps[n-1].State == box.Running {
		return &s.Steps[n-1]
	}
	return nil
}

func closeStep(s *box.Sandbox, state box.Progress) {
	if step := runningStep(s); step != nil {
		step.State, step.Millis = state, time.Since(step.Started).Milliseconds()
	}
}

func stepsNamed(steps []box.Step, name string) []box.Step {
	return slices.DeleteFunc(steps, func(step box.Step) bool { return step.Name != name })
}

func (r *run) reporter() box.Reporter {
	var log io.Writer = r.log
	if r.observer.Log != nil {
		log = io.MultiWriter(r.log, r.observer.Log)
	}
	return box.Reporter{
		Log: &lockedWriter{to: log},
		Note: func(note string) {
			_ = r.update(func(s *box.Sandbox) {
				if step := runningStep(s); step != nil {
					step.Note = note
				}
			})
		},
		Warn: func(warning box.Warning) { _ = r.update(func(s *box.Sandbox) { addWarning(s, warning) }) },
		Ask:  r.ask,
	}
}

func addWarning(s *box.Sandbox, warning box.Warning) {
	if !slices.Contains(s.Warnings, warning) {
		s.Warnings = append(s.Warnings, warning)
	}
}

func (r *run) ask(ctx context.Context, question box.Question) (box.Answer, error) {
	if r.observer.Ask == nil {
		return box.Answer{}, nil
	}
	question.ID = rand.Text()
	if err := r.update(func(s *box.Sandbox) { s.Question = &question }); err != nil {
		return box.Answer{}, err
	}
	answer, err := r.observer.Ask(ctx, question)
	return answer, errors.Join(err, r.update(func(s *box.Sandbox) { s.Question = nil }))
}

// supervise runs work until it ends or another process cancels it, and cleans up after a failure.
func (r *run) supervise(ctx context.Context, work func(*run, context.Context) error) error {
	working, cancel := context.WithCancel(ctx)
	defer cancel()
	go r.watchForCancel(working, cancel)
	err := r.reserved(working, work)
	switch {
	case err == nil:
		return nil
	case errors.Is(context.Cause(ctx), errSuspended):
		return fault.ErrCancelled
	case working.Err() != nil:
		err = fault.ErrCancelled
	}
	failure := fault.From(err)
	r.compensate(ctx, failure)
	return failure
}

func (r *run) reserved(ctx context.Context, work func(*run, context.Context) error) error {
	release, err := r.Driver.Reserve(ctx)
	if err != nil {
		return err
	}
	defer release()
	return work(r, ctx)
}

func (r *run) watchForCancel(ctx context.Context, cancel func()) {
	ticker := time.NewTicker(cancelCheckEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			if latest, err := r.Get(r.id); err == nil && latest.CancelAsked {
				cancel()
			}
		}
	}
}

// compensate records a failure and removes what the attempt allocated, unless that may hold work.
// The record lets go first: what is then left behind belongs to nobody, and is swept.
func (r *run) compensate(ctx context.Context, failure *fault.Error) {
	err := r.update(func(s *box.Sandbox) {
		closeStep(s, box.Broken)
		s.Failure, s.Question, s.CancelAsked = failure, nil, false
		if s.Phase == box.Creating {
			s.Phase = box.Failed
		}
		if !s.Used {
			forgetAllocation(s)
		}
	})
	if err == nil && !r.record().Used {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), undoTimeout)
		defer cancel()
		_ = r.Driver.Remove(ctx, r.id)
	}
}

func forgetAllocation(s *box.Sandbox) {
	s.Workspace, s.Runtime, s.Warnings = nil, nil, nil
	if s.ForkOf == "" {
		s.Hook = nil
	}
}
