// Package sandbox is the lifecycle: it creates, starts, stops, forks, rebuilds, deletes and recovers
// sandboxes. It records each step before the next, and never handles a credential.
package sandbox

import (
	"context"
	"fmt"
	"io"

	"pinbox/backend/box"
	"pinbox/backend/fault"
	"pinbox/backend/home"
	"pinbox/backend/lock"
	"pinbox/backend/source"
	"pinbox/backend/store"
)

// Driver holds sandboxes on some engine. Every removal succeeds when its object is already gone.
type Driver interface {
	// Engine names the engine that answers now.
	Engine(ctx context.Context) (string, error)
	// Reserve keeps images and snapshots from being pruned until release is called.
	Reserve(ctx context.Context) (release lock.Release, err error)
	// Prepare makes what every sandbox needs, if the engine lacks it.
	Prepare(ctx context.Context, report box.Reporter) error
	// Checkout makes a verified workspace at the sandbox's pin. When settle has returned, nothing
	// that took part in the checkout is left.
	Checkout(ctx context.Context, sandbox box.Sandbox, report box.Reporter) (workspace box.Workspace, settle func() error, err error)
	// Copy gives a fork the files of its source, and returns it with its workspace and runtime.
	Copy(ctx context.Context, from, to box.Sandbox) (box.Sandbox, error)
	RunHook(ctx context.Context, sandbox box.Sandbox, report box.Reporter) (box.HookResult, error)
	Image(ctx context.Context, sandbox box.Sandbox, report box.Reporter) (box.Runtime, error)
	// Reown hands the workspace to the runtime's user.
	Reown(ctx context.Context, sandbox box.Sandbox) (box.Workspace, error)
	Start(ctx context.Context, sandbox box.Sandbox) (box.Launch, error)
	Running(ctx context.Context, sandbox box.Sandbox) (bool, error)
	Stop(ctx context.Context, sandbox box.Sandbox) error
	// Freeze keeps the sandbox's processes from running until thaw is called, where the engine can.
	Freeze(ctx context.Context, sandbox box.Sandbox) (thaw func())
	// Shell says how to start a process in the sandbox, with env added to its environment.
	Shell(sandbox box.Sandbox, env []string) box.Shell
	Exec(ctx context.Context, shell box.Shell, command []string, output io.Writer) (exitCode int, err error)
	// Installed names the places that were changed outside the workspace and the home folder.
	Installed(ctx context.Context, sandbox box.Sandbox) ([]string, error)
	RemoveContainer(ctx context.Context, id string) error
	// Remove removes all that belongs to the sandbox with this id.
	Remove(ctx context.Context, id string) error
	Survey(ctx context.Context) (box.Survey, error)
	// Sweep removes what processes that died have left. It spares checkouts that pending awaits.
	Sweep(ctx context.Context, pending []source.Pin) error
	// Watch calls changed whenever a sandbox starts, stops or goes, until the engine does.
	Watch(ctx context.Context, changed func()) error
}

// Planner applies profiles and workflows.
type Planner interface {
	Plan(pin source.Pin, options box.Options) (box.Plan, error)
	Env(plan box.Plan) ([]string, error)
}

// Auditor says what deleting a sandbox would lose.
type Auditor interface {
	Unsaved(ctx context.Context, sandbox box.Sandbox) ([]string, error)
}

// Manager runs the lifecycle.
type Manager struct {
	Folders home.Folders
	Store   *store.Store
	Driver  Driver
	Planner Planner
	Auditor Auditor
	// Background runs the start commands that Shell does not wait for.
	Background *Background
}

// Get returns the sandbox with this name or id.
func (m *Manager) Get(name string) (box.Sandbox, error) { return m.Store.Sandbox(name) }

// find is Get that also looks on the engine, in case the database was lost.
func (m *Manager) find(ctx context.Context, name string) (box.Sandbox, error) {
	sandbox, err := m.Get(name)
	if fault.Code(err) == store.CodeNoSandbox {
		_ = m.Recover(ctx)
		return m.Get(name)
	}
	return sandbox, err
}

// Ready returns the sandbox with this name or id, if it is ready for work.
func (m *Manager) Ready(name string) (box.Sandbox, error) {
	return m.ready(m.Get(name))
}

func (m *Manager) ready(sandbox box.Sandbox, err error) (box.Sandbox, error) {
	if err != nil || sandbox.Phase == box.Ready {
		return sandbox, err
	}
	notReady := func(state, remedy string) *fault.Error {
		return fault.New(fault.Conflict, "not_ready", fmt.Sprintf("Sandbox %s %s.", sandbox.Name, state), remedy)
	}
	switch {
	case sandbox.Phase == box.Trashed || sandbox.Phase == box.Deleting:
		return sandbox, notReady("is deleted", "Restore it first.").WithCommand("pinbox restore " + sandbox.Name)
	case sandbox.Phase == box.Creating && m.busy(sandbox.ID):
		return sandbox, notReady("is still being created", "Wait until it is ready.")
	}
	return sandbox, notReady("was never finished", "Finish creating it.").WithCommand("pinbox retry " + sandbox.Name)
}

// Lock keeps other processes from creating, starting, rebuilding or deleting the sandbox.
func (m *Manager) Lock(ctx context.Context, id string) (lock.Release, error) {
	return m.locks().Exclusive(ctx, lockName(id))
}

// LockReady locks a ready sandbox and returns its record as it is once the lock is held.
func (m *Manager) LockReady(ctx context.Context, name string) (box.Sandbox, lock.Release, error) {
	sandbox, err := m.ready(m.find(ctx, name))
	if err != nil {
		return sandbox, nil, err
	}
	release, err := m.Lock(ctx, sandbox.ID)
	if err != nil {
		return sandbox, nil, err
	}
	if sandbox, err = m.Ready(sandbox.ID); err == nil {
		err = m.checkEngine(ctx, sandbox)
	}
	if err != nil {
		release()
	}
	return sandbox, release, err
}

// checkEngine refuses to act on another engine than the sandbox's, where all of it would seem lost.
func (m *Manager) checkEngine(ctx context.Context, sandbox box.Sandbox) error {
	engine, err := m.Driver.Engine(ctx)
	if err != nil || engine == sandbox.Engine {
		return err
	}
	survey, err := m.Driver.Survey(ctx)
	if _, here := survey.Sandboxes[sandbox.ID]; err != nil || here { // One engine can have two sockets.
		return err
	}
	return errElsewhere(sandbox)
}

const codeElsewhere = "other_engine"

func errElsewhere(sandbox box.Sandbox) *fault.Error {
	return fault.New(fault.Unavailable, codeElsewhere,
		fmt.Sprintf("Sandbox %s is on another Docker engine, at %s.", sandbox.Name, sandbox.Engine),
		"Switch back to that engine. Nothing is lost.").WithCommand("docker context ls")
}

func (m *Manager) locks() lock.Dir     { return lock.In(m.Folders) }
func (m *Manager) busy(id string) bool { return m.locks().Held(lockName(id)) }
func lockName(id string) string        { return "sandbox-" + id }
