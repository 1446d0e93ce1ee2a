package sandbox

import (
	"context"
	"errors"
	"time"

	"pinbox/backend/box"
	"pinbox/backend/fault"
	"pinbox/backend/source"
	"pinbox/backend/store"
)

var warnRecovered = box.Warning{
	Code:    "recovered",
	Message: "This sandbox was missing from Pinbox's database, and was recovered from its Docker volumes.",
	Remedy:  "Its files are whole. Add its repository's profile again if it had one.",
}

// Recover mends what crashes and other programs have left: it records the workspaces that only the
// engine knows, finishes deletes, ends expired keeping, and removes orphans. It resumes no creation.
func (m *Manager) Recover(ctx context.Context) error {
	survey, err := m.Driver.Survey(ctx)
	if err != nil {
		return err
	}
	all, err := m.Store.Sandboxes()
	if err != nil {
		return err
	}
	var pending []source.Pin
	var failures []error
	for _, sandbox := range all {
		_, present := survey.Sandboxes[sandbox.ID]
		delete(survey.Sandboxes, sandbox.ID)
		if sandbox.Phase == box.Creating {
			pending = append(pending, sandbox.Pin)
		}
		if finished(sandbox) || present && abandoned(sandbox) {
			failures = append(failures, m.whenIdle(sandbox.ID, func(current box.Sandbox) error { return m.tidy(ctx, current) }))
		}
	}
	if len(survey.Sandboxes) > 0 {
		failures = append(failures, m.adopt(ctx, survey.Sandboxes))
	}
	return errors.Join(append(failures, m.Driver.Sweep(ctx, pending))...)
}

func finished(sandbox box.Sandbox) bool {
	return sandbox.Phase == box.Deleting || sandbox.Phase == box.Trashed && time.Now().After(sandbox.KeepUntil)
}

// abandoned says that whatever the engine holds for the sandbox is the rest of a failed attempt.
func abandoned(sandbox box.Sandbox) bool {
	return sandbox.Phase == box.Failed && sandbox.Workspace == nil
}

func (m *Manager) tidy(ctx context.Context, sandbox box.Sandbox) error {
	switch {
	case abandoned(sandbox):
		return m.Driver.Remove(ctx, sandbox.ID)
	case finished(sandbox) && m.checkEngine(ctx, sandbox) == nil:
		return m.destroy(ctx, sandbox.ID)
	}
	return nil
}

// whenIdle acts on the current record of a sandbox, unless it is gone or somebody is working on it.
func (m *Manager) whenIdle(id string, act func(box.Sandbox) error) error {
	release, free := m.locks().Try(lockName(id))
	if !free {
		return nil
	}
	defer release()
	sandbox, err := m.Get(id)
	if fault.Code(err) == store.CodeNoSandbox {
		m.locks().Forget(lockName(id))
		return nil
	} else if err != nil {
		return err
	}
	return act(sandbox)
}

// adopt records the sandboxes that the engine has and the database lacks.
func (m *Manager) adopt(ctx context.Context, unknown map[string]box.Presence) error {
	release, err := m.locks().Exclusive(ctx, "adopt")
	if err != nil {
		return err
	}
	defer release()
	engine, err := m.Driver.Engine(ctx)
	if err != nil {
		return err
	}
	for id := range unknown {
		if _, err := m.Get(id); fault.Code(err) != store.CodeNoSandbox {
			delete(unknown, id)
		}
	}
	// Looked at again after the database: one that was being deleted has now left the engine too.
	survey, err := m.Driver.Survey(ctx)
	if err != nil {
		return err
	}
	for id := range unknown {
		if presence, present := survey.Sandboxes[id]; present {
			err = errors.Join(err, m.adoptOne(ctx, id, presence, engine))
		}
	}
	return err
}

func (m *Manager) adoptOne(ctx context.Context, id string, presence box.Presence, engine string) error {
	if presence.Record == nil { // No volume that holds data is left.
		return m.Driver.Remove(ctx, id)
	}
	sandbox := *presence.Record
	sandbox.Engine, sandbox.Phase, sandbox.Used, sandbox.Warnings = engine, box.Ready, true, []box.Warning{warnRecovered}
	sandbox.Setup.Created = presence.HasContainer
	if sandbox.Runtime == nil {
		sandbox.Phase, sandbox.Failure = box.Failed, errInterrupted(sandbox)
	}
	_, err := withFreeName(sandbox.Name, true, func(name string) (box.Sandbox, error) {
		sandbox.Name = name
		return m.Store.AddSandbox(sandbox)
	})
	return err
}

// Interrupted returns the ids of the sandboxes whose creation no process is working on.
func (m *Manager) Interrupted() ([]string, error) {
	all, err := m.Store.Sandboxes()
	var ids []string
	for _, sandbox := range all {
		if sandbox.Phase == box.Creating && !m.busy(sandbox.ID) {
			ids = append(ids, sandbox.ID)
		}
	}
	return ids, err
}
