package sandbox

import (
	"context"
	"fmt"
	"slices"
	"time"

	"pinbox/backend/box"
	"pinbox/backend/fault"
	"pinbox/backend/stdx"
)

// Status is a sandbox's state as users see it.
type Status string

// The statuses.
const (
	Creating    Status = "creating"
	Interrupted Status = "interrupted"
	Failed      Status = "failed"
	Rebuilding  Status = "rebuilding"
	Running     Status = "running"
	Stopped     Status = "stopped"
	// Unreachable means that the sandbox's engine is stopped or is not the current one.
	Unreachable Status = "unreachable"
	// Damaged means that a volume of the workspace was removed outside Pinbox.
	Damaged Status = "damaged"
	Deleted Status = "deleted"
)

// Listed is a record with its status. Its Failure explains a bad one.
type Listed struct {
	box.Sandbox
	Status Status
}

// Listing is all sandboxes, newest first.
type Listing struct {
	Sandboxes []Listed
	// EngineProblem says why the engine could not be asked.
	EngineProblem *fault.Error
}

// List returns all sandboxes, with a fixed number of calls to the engine.
func (m *Manager) List(ctx context.Context) (Listing, error) {
	all, err := m.Store.Sandboxes()
	if err != nil {
		return Listing{}, err
	}
	return m.list(ctx, slices.DeleteFunc(all, func(sandbox box.Sandbox) bool { return sandbox.Phase == box.Deleting }))
}

// Inspect returns one sandbox with its status.
func (m *Manager) Inspect(ctx context.Context, name string) (Listed, error) {
	sandbox, err := m.find(ctx, name)
	if err != nil {
		return Listed{}, err
	}
	listing, err := m.list(ctx, []box.Sandbox{sandbox})
	if err != nil {
		return Listed{}, err
	}
	return listing.Sandboxes[0], nil
}

func (m *Manager) list(ctx context.Context, all []box.Sandbox) (Listing, error) {
	described := make([]Listed, len(all))
	for i, sandbox := range all {
		described[i] = m.Describe(sandbox)
	}
	// Asked after the database, so that what a record calls ready is on the engine.
	survey, engineErr := m.Driver.Survey(ctx)
	if ctx.Err() != nil {
		return Listing{}, ctx.Err()
	}
	engine, _ := m.Driver.Engine(ctx)
	listing := Listing{EngineProblem: fault.From(engineErr)}
	for _, listed := range described {
		if listed.Status == Running {
			listed.compare(survey, engine, listing.EngineProblem)
		}
		listing.Sandboxes = append(listing.Sandboxes, listed)
	}
	return listing, nil
}

// Describe gives a record its status without asking the engine: a ready sandbox counts as running.
func (m *Manager) Describe(sandbox box.Sandbox) Listed {
	listed := m.describe(sandbox)
	if listed.Failure != sandbox.Failure || listed.Setup.Failure != sandbox.Setup.Failure {
		// Work looks interrupted also when it ended, and freed its lock, after the record was read.
		if latest, err := m.Get(sandbox.ID); err == nil {
			return m.describe(latest)
		}
	}
	return listed
}

func (m *Manager) describe(sandbox box.Sandbox) Listed {
	listed := Listed{Sandbox: sandbox, Status: Running}
	unfinished := runningStep(&sandbox) != nil
	switch {
	case sandbox.Phase == box.Trashed || sandbox.Phase == box.Deleting:
		listed.Status = Deleted
	case sandbox.Phase == box.Failed:
		listed.Status = Failed
	case sandbox.Phase == box.Creating && m.busy(sandbox.ID):
		listed.Status = Creating
	case sandbox.Phase == box.Creating:
		listed.Status, listed.Failure = Interrupted, errInterrupted(sandbox)
	case unfinished && m.busy(sandbox.ID):
		listed.Status = Rebuilding
	case unfinished:
		listed.Failure = fault.New(fault.Failed, "rebuild_interrupted", "Rebuilding was interrupted. Your files are whole.", "Rebuild again.").
			WithCommand("pinbox rebuild " + sandbox.Name)
	}
	if unfinished && listed.Failure != nil {
		listed.Steps, listed.Question = slices.Clone(sandbox.Steps), nil
		runningStep(&listed.Sandbox).State = box.Broken
	}
	if sandbox.Setup.State == box.Running && !m.settingUp(sandbox.ID) {
		listed.Setup.State = box.Broken
		listed.Setup.Failure = fault.New(fault.Failed, "setup_interrupted", "Pinbox quit during "+sandbox.Setup.Stage+".", "Run the set-up again.").
			WithCommand("pinbox setup " + sandbox.Name)
	}
	return listed
}

func (l *Listed) compare(survey box.Survey, engine string, engineProblem *fault.Error) {
	presence, present := survey.Sandboxes[l.ID]
	switch {
	case engineProblem != nil:
		l.Status, l.Failure = Unreachable, engineProblem
	case !present && engine != l.Engine:
		l.Status, l.Failure = Unreachable, errElsewhere(l.Sandbox)
	case len(survey.Lost(*l.Workspace)) > 0:
		l.Status, l.Failure = Damaged, box.ErrDamaged(l.Name, survey.Lost(*l.Workspace))
	case !presence.Running:
		l.Status = Stopped
	}
}

func errInterrupted(sandbox box.Sandbox) *fault.Error {
	return fault.New(fault.Failed, "interrupted", fmt.Sprintf("Creating %s was interrupted.", sandbox.Name),
		"Retry to finish it at the same commit, or delete it.").WithCommand("pinbox retry " + sandbox.Name)
}

const (
	// settleFor gathers a burst of changes into one listing.
	settleFor = 25 * time.Millisecond
	// lookAgainAfter applies only where no event would come: the engine is away, or a process
	// that may die is working.
	lookAgainAfter = 2 * time.Second
)

// Watch sends the listing at once and after every change, in any process, until ctx ends.
func (m *Manager) Watch(ctx context.Context, send func(Listing)) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	dirty := make(chan struct{}, 1)
	changed := func() {
		select {
		case dirty <- struct{}{}:
		default:
		}
	}
	go func() { cancel(m.Store.Watch(ctx, changed)) }()
	go func() {
		for ctx.Err() == nil {
			_ = m.Driver.Watch(ctx, changed)
			changed()
			_ = stdx.Sleep(ctx, lookAgainAfter)
		}
	}()
	for {
		listing, err := m.List(ctx)
		if err != nil {
			return err
		}
		send(listing)
		var again <-chan time.Time
		if slices.ContainsFunc(listing.Sandboxes, func(l Listed) bool { return l.Status == Creating || l.Status == Rebuilding }) {
			again = time.After(lookAgainAfter)
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-again:
		case <-dirty:
			_ = stdx.Sleep(ctx, settleFor)
		}
	}
}
