package sandbox

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"pinbox/backend/box"
	"pinbox/backend/fault"
	"pinbox/backend/store"
)

// KeepFor is how long a forced delete keeps unsaved work.
const KeepFor = 7 * 24 * time.Hour

// CodeUnsaved is the code of the fault that refuses a delete. Its details list the work.
const CodeUnsaved = "unsaved_work"

// Deletion says what a delete did.
type Deletion struct {
	Name string `json:"name"`
	// Unsaved lists the work that is kept until KeepUntil. It is empty when all is gone for good.
	Unsaved   []string  `json:"unsaved"`
	KeepUntil time.Time `json:"keep_until,omitzero"`
}

// Delete deletes a sandbox. With unsaved work it refuses, or, if forced, keeps the whole sandbox
// for KeepFor.
func (m *Manager) Delete(ctx context.Context, name string, force bool) (Deletion, error) {
	sandbox, err := m.find(ctx, name)
	if err != nil {
		return Deletion{}, err
	}
	if sandbox.Phase == box.Creating {
		if err := m.Cancel(sandbox.ID); err != nil {
			return Deletion{}, err
		}
	}
	release, err := m.Lock(ctx, sandbox.ID)
	if err != nil {
		return Deletion{}, err
	}
	defer release()
	if sandbox, err = m.Get(sandbox.ID); err != nil {
		return Deletion{}, err
	}
	result := Deletion{Name: sandbox.Name, Unsaved: []string{}}
	if sandbox.Phase == box.Trashed {
		return result, fault.New(fault.Conflict, "already_deleted", fmt.Sprintf("Sandbox %s is already deleted.", sandbox.Name),
			"Its unsaved work is kept for now. To end that for all deleted sandboxes, prune.").WithCommand("pinbox cache prune --all")
	}
	if err := m.checkEngine(ctx, sandbox); err != nil {
		if sandbox.Workspace == nil || force && fault.Code(err) == codeElsewhere {
			// Whatever that engine holds is found again by its labels.
			return result, m.forget(sandbox.ID)
		}
		return result, err
	}
	// Nothing in it may write after the look.
	if !force {
		defer m.Driver.Freeze(ctx, sandbox)()
	} else if err := m.Driver.Stop(ctx, sandbox); err != nil {
		return result, err
	}
	unsaved, err := m.unsaved(ctx, sandbox)
	switch {
	case err != nil:
		return result, err
	case len(unsaved) == 0:
		return result, m.destroy(ctx, sandbox.ID)
	case !force:
		return result, fault.New(fault.Conflict, CodeUnsaved, fmt.Sprintf("Sandbox %s has work that is saved nowhere else:", sandbox.Name),
			"Push or export it. Or force the delete, which keeps the work for 7 days.").
			WithDetails(unsaved...).WithCommand("pinbox rm --force " + sandbox.Name)
	}
	// The stopped container stays: it keeps the volumes and the image from being pruned.
	result.Unsaved, result.KeepUntil = unsaved, time.Now().Add(KeepFor)
	_, err = m.Store.UpdateSandbox(sandbox.ID, func(s *box.Sandbox) {
		s.Phase, s.Used, s.KeepUntil, s.RequestID = box.Trashed, true, result.KeepUntil, ""
	})
	return result, err
}

// Unsaved lists the work that would make Delete refuse.
func (m *Manager) Unsaved(ctx context.Context, name string) ([]string, error) {
	sandbox, err := m.Get(name)
	if err != nil {
		return nil, err
	}
	return m.unsaved(ctx, sandbox)
}

// unsaved assumes that there is work when it cannot tell.
func (m *Manager) unsaved(ctx context.Context, sandbox box.Sandbox) ([]string, error) {
	if sandbox.Workspace == nil || !sandbox.Used && sandbox.Runtime == nil {
		return nil, nil
	}
	unsaved, err := m.Auditor.Unsaved(ctx, sandbox)
	if err == nil || ctx.Err() != nil {
		return unsaved, ctx.Err()
	}
	if survey, surveyErr := m.Driver.Survey(ctx); surveyErr == nil && survey.Sandboxes[sandbox.ID] == (box.Presence{}) {
		return nil, nil // Nothing of it is left to lose.
	}
	return []string{"Pinbox could not look for unsaved work: " + fault.From(err).Message}, nil
}

// destroy removes a locked sandbox for good. Once begun, recovery finishes it.
func (m *Manager) destroy(ctx context.Context, id string) error {
	if _, err := m.Store.UpdateSandbox(id, func(s *box.Sandbox) { s.Phase = box.Deleting }); err != nil {
		return err
	}
	if err := m.Driver.Remove(ctx, id); err != nil {
		return err
	}
	return m.forget(id)
}

func (m *Manager) forget(id string) error {
	if err := m.Store.RemoveSandbox(id); err != nil {
		return err
	}
	_ = os.Remove(m.logPath(id))
	m.locks().Forget(setupLockName(id))
	m.locks().Forget(lockName(id))
	return nil
}

// Restore brings back the last deleted sandbox with this name or id, stopped, under newName if given.
func (m *Manager) Restore(ctx context.Context, name, newName string) (box.Sandbox, error) {
	if err := CheckName(newName); err != nil {
		return box.Sandbox{}, err
	}
	all, err := m.Store.Sandboxes()
	if err != nil {
		return box.Sandbox{}, err
	}
	var last box.Sandbox
	for _, sandbox := range all {
		if sandbox.Phase == box.Trashed && (sandbox.Name == name || sandbox.ID == name) && sandbox.KeepUntil.After(last.KeepUntil) {
			last = sandbox
		}
	}
	if last.ID == "" {
		return last, fault.New(fault.NotFound, "nothing_to_restore", fmt.Sprintf("No deleted sandbox named %q is kept.", name),
			"Only a forced delete of unsaved work is kept, for 7 days.").WithCommand("pinbox ls --all")
	}
	release, err := m.Lock(ctx, last.ID)
	if err != nil {
		return last, err
	}
	defer release()
	restored, err := m.Store.UpdateSandbox(last.ID, func(s *box.Sandbox) {
		if s.Phase == box.Trashed {
			s.Phase, s.Name, s.KeepUntil, s.CancelAsked = box.Ready, cmp.Or(newName, s.Name), time.Time{}, false
			if s.Runtime == nil {
				s.Phase = box.Failed
			}
		}
	})
	if fault.Code(err) == store.CodeNameTaken {
		err = fault.From(err).WithCommand(fmt.Sprintf("pinbox restore %s --name %s-restored", last.Name, slug(last.Name)))
	}
	return restored, err
}

// EmptyTrash removes for good the deleted sandboxes on this engine whose work is being kept.
func (m *Manager) EmptyTrash(ctx context.Context) (names []string, err error) {
	all, err := m.Store.Sandboxes()
	if err != nil {
		return nil, err
	}
	for _, sandbox := range all {
		if sandbox.Phase != box.Trashed {
			continue
		}
		err := m.whenIdle(sandbox.ID, func(current box.Sandbox) error {
			if current.Phase != box.Trashed || m.checkEngine(ctx, current) != nil {
				return nil
			}
			names = append(names, current.Name)
			return m.destroy(ctx, current.ID)
		})
		if err != nil {
			return names, err
		}
	}
	return names, nil
}
