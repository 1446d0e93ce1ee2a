package sandbox

import (
	"context"
	"errors"
	"io"
	"os"
	"runtime"
	"testing"

	"pgregory.net/rapid"

	"pinbox/backend/box"
	"pinbox/backend/home"
	"pinbox/backend/lock"
	"pinbox/backend/source"
	"pinbox/backend/store"
)

// model is an engine in memory whose nth change fails, or ends the process, as the test chooses.
// The real engine meets the same faults in test/lifecycle, a thousand times more slowly.
type model struct {
	Driver
	t          *rapid.T
	workspaces map[string]*modelWorkspace
	countdown  int
	crash      bool
}

type modelWorkspace struct {
	record       box.Sandbox
	commit       string
	hooked, work bool
	running      bool
}

func (m *model) change() error {
	if m.countdown--; m.countdown != 0 {
		return nil
	}
	if m.crash {
		runtime.Goexit()
	}
	return errors.New("injected")
}

func (*model) Engine(context.Context) (string, error)        { return "model", nil }
func (*model) Reserve(context.Context) (lock.Release, error) { return func() {}, nil }
func (m *model) Prepare(context.Context, box.Reporter) error { return m.change() }
func (*model) Sweep(context.Context, []source.Pin) error     { return nil }
func (*model) Freeze(context.Context, box.Sandbox) func()    { return func() {} }
func (*model) Env(box.Plan) ([]string, error)                { return nil, nil }
func (*model) Plan(source.Pin, box.Options) (box.Plan, error) {
	return box.Plan{Hook: "strip"}, nil
}

func (m *model) Checkout(_ context.Context, s box.Sandbox, _ box.Reporter) (box.Workspace, func() error, error) {
	if m.workspaces[s.ID] != nil {
		m.t.Errorf("%s is checked out over an earlier workspace", s.Name)
	}
	s.Workspace = &box.Workspace{Volume: s.ID}
	m.workspaces[s.ID] = &modelWorkspace{record: s, commit: s.Pin.Commit}
	return *s.Workspace, func() error { return nil }, m.change()
}

func (m *model) RunHook(_ context.Context, s box.Sandbox, _ box.Reporter) (box.HookResult, error) {
	err := m.change()
	m.workspaces[s.ID].hooked = err == nil
	return box.HookResult{}, err
}

func (m *model) Image(context.Context, box.Sandbox, box.Reporter) (box.Runtime, error) {
	return box.Runtime{}, m.change()
}

func (m *model) Start(_ context.Context, s box.Sandbox) (box.Launch, error) {
	workspace := m.workspaces[s.ID]
	if !workspace.hooked {
		m.t.Errorf("%s starts without its hook", s.Name)
	}
	workspace.record, workspace.running = s, true
	return box.Launch{Head: workspace.commit}, m.change()
}

func (m *model) Stop(context.Context, box.Sandbox) error       { return m.change() }
func (m *model) RemoveContainer(context.Context, string) error { return m.change() }

func (m *model) Remove(_ context.Context, id string) error {
	if err := m.change(); err != nil {
		return err
	}
	if workspace := m.workspaces[id]; workspace != nil && workspace.work {
		m.t.Errorf("the work in %s is lost", workspace.record.Name)
	}
	delete(m.workspaces, id)
	return nil
}

func (m *model) Unsaved(_ context.Context, s box.Sandbox) ([]string, error) {
	if err := m.change(); err != nil || !m.workspaces[s.ID].work {
		return nil, err
	}
	return []string{"an edit"}, nil
}

func (m *model) Survey(context.Context) (box.Survey, error) {
	survey := box.Survey{Sandboxes: map[string]box.Presence{}, Lost: func(box.Workspace) []string { return nil }}
	for id, workspace := range m.workspaces {
		survey.Sandboxes[id] = box.Presence{Running: workspace.running, Record: &workspace.record}
	}
	return survey, nil
}

func TestNoSequenceOfFaultsLosesWorkSkipsAHookOrLeavesAnOrphan(t *testing.T) {
	root, ctx := t.TempDir(), t.Context()
	rapid.Check(t, func(t *rapid.T) {
		dir, _ := os.MkdirTemp(root, "")
		folders, _ := home.At(dir)
		db, err := store.Open(ctx, folders)
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		engine := &model{t: t, workspaces: map[string]*modelWorkspace{}}
		m := &Manager{Folders: folders, Store: db, Driver: engine, Planner: engine, Auditor: engine}
		run := func(job *Job, err error) {
			if err == nil {
				_, _ = job.Run(ctx, Observer{Log: io.Discard})
			}
		}
		faulty := func(act func(name string)) func(*rapid.T) {
			return func(t *rapid.T) {
				name := rapid.SampledFrom([]string{"a", "b"}).Draw(t, "name")
				engine.countdown, engine.crash = rapid.IntRange(0, 7).Draw(t, "fault at"), rapid.Bool().Draw(t, "crash")
				done := make(chan struct{})
				go func() {
					defer close(done)
					act(name)
				}()
				<-done
				engine.countdown = 0
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"create":  faulty(func(name string) { run(m.Create(ctx, Request{Name: name, Pin: source.Pin{Commit: name}})) }),
			"retry":   faulty(func(name string) { run(m.Retry(ctx, name)) }),
			"rebuild": faulty(func(name string) { run(m.Rebuild(ctx, name)) }),
			"delete":  faulty(func(name string) { _, _ = m.Delete(ctx, name, false) }),
			"force":   faulty(func(name string) { _, _ = m.Delete(ctx, name, true) }),
			"restore": faulty(func(name string) { _, _ = m.Restore(ctx, name, "") }),
			"recover": faulty(func(string) { _ = m.Recover(ctx) }),
			"work": faulty(func(name string) {
				if sandbox, err := m.Ready(name); err == nil {
					engine.workspaces[sandbox.ID].work = true
				}
			}),
			"lose a record": faulty(func(name string) {
				if sandbox, err := m.Get(name); err == nil {
					_ = db.RemoveSandbox(sandbox.ID)
				}
			}),
		})
		if err := m.Recover(ctx); err != nil {
			t.Fatal(err)
		}
		for id := range engine.workspaces {
			if sandbox, err := m.Get(id); err != nil || abandoned(sandbox) || sandbox.Phase == box.Deleting {
				t.Fatalf("%s is an orphan: %+v, %v", id, sandbox, err)
			}
		}
	})
}
