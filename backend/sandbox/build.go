package sandbox

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"pinbox/backend/box"
	"pinbox/backend/fault"
)

var errWrongCommit = fault.New(fault.Failed, "wrong_commit", "The workspace is not at the recorded commit, so it was discarded.",
	"Clear the cache and retry.").WithCommand("pinbox cache prune")

// errHookUnknown is for a recovered workspace. The hook must not be skipped, and must not run over
// what a sandbox may have written.
var errHookUnknown = fault.New(fault.Conflict, "hook_unknown", "Nothing shows that the hook has run on this recovered workspace, so it is not started.",
	"Delete the sandbox and create it again. The delete lists any work that is in it.")

// resume clears away an earlier attempt, as far as no work can be in it, and then creates.
func (r *run) resume(ctx context.Context) error {
	sandbox := r.record()
	switch {
	case sandbox.Used:
	case sandbox.Runtime != nil && r.whole(ctx, sandbox):
		// Its container may have run, so its files and its HEAD are the user's.
		if err := r.update(func(s *box.Sandbox) { s.Used = true }); err != nil {
			return err
		}
	default:
		if err := r.update(forgetAllocation); err != nil {
			return err
		}
		if err := r.Driver.Remove(ctx, r.id); err != nil {
			return err
		}
	}
	return r.create(ctx)
}

// whole errs towards yes, which keeps the workspace.
func (r *run) whole(ctx context.Context, sandbox box.Sandbox) bool {
	survey, err := r.Driver.Survey(ctx)
	return err != nil || len(survey.Lost(*sandbox.Workspace)) == 0
}

// create takes a recorded sandbox to ready, skipping what the record shows as done.
func (r *run) create(ctx context.Context) error {
	if err := r.approveHook(ctx); err != nil {
		return err
	}
	if err := r.prepare(ctx); err != nil {
		return err
	}
	settle, err := r.fillWorkspace(ctx)
	// After a failure too: the clean-up must not race with the courier's.
	defer func() { _ = settle() }()
	if err != nil {
		return err
	}
	if err := r.runHook(ctx); err != nil {
		return err
	}
	if r.record().Runtime == nil {
		if err := r.buildImage(ctx); err != nil {
			return err
		}
	}
	return r.step(ctx, stepStart, "Start the sandbox", func() error {
		launch, err := r.launch(ctx)
		if err != nil {
			return err
		}
		if sandbox := r.record(); !sandbox.Used && sandbox.ForkOf == "" && launch.Head != sandbox.Pin.Commit {
			return errWrongCommit
		}
		if err := errors.Join(r.startBranch(ctx), settle()); err != nil {
			return err
		}
		return r.update(func(s *box.Sandbox) {
			closeStep(s, box.Done)
			s.Phase, s.Used, s.CancelAsked = box.Ready, true, false
		})
	})
}

// branchScript does without git, which the image may lack. It leaves a HEAD that has moved alone.
const branchScript = `read -r head <.git/HEAD
[ "$head" != "$1" ] || { mkdir -p .git/refs/heads/pinbox && echo "$1" >".git/refs/heads/pinbox/$2" && echo "ref: refs/heads/pinbox/$2" >.git/HEAD; }`

func (r *run) startBranch(ctx context.Context) error {
	sandbox := r.record()
	if !sandbox.Plan.StartBranch || sandbox.ForkOf != "" {
		return nil
	}
	command := []string{"/bin/sh", "-c", branchScript, "branch", sandbox.Pin.Commit, sandbox.Name}
	code, err := r.Driver.Exec(ctx, r.Driver.Shell(sandbox, nil), command, r.reporter().Log)
	if err == nil && code != 0 {
		return fault.New(fault.Failed, "branch_failed", "The workflow's branch could not be made.", "Read the log, and retry.").
			WithCommand("pinbox logs " + sandbox.Name)
	}
	return err
}

// prepare shows as a step only when there is something to build, which is when it has output.
func (r *run) prepare(ctx context.Context) error {
	report := r.reporter()
	log := report.Log
	open := sync.OnceFunc(func() { _ = r.openStep(stepBase, "Build the base image") })
	report.Log = writerFunc(func(p []byte) (int, error) {
		open()
		return log.Write(p)
	})
	if err := r.Driver.Prepare(ctx, report); err != nil {
		open()
		return err
	}
	if sandbox := r.record(); runningStep(&sandbox) == nil {
		return nil
	}
	return r.update(func(s *box.Sandbox) { closeStep(s, box.Done) })
}

// fillWorkspace makes the workspace and seals it. A sealed one is left alone.
func (r *run) fillWorkspace(ctx context.Context) (settle func() error, err error) {
	settle = func() error { return nil }
	sandbox := r.record()
	switch {
	case sandbox.Workspace != nil:
	case sandbox.ForkOf != "":
		err = r.step(ctx, stepCopy, "Copy the files", func() error { return r.copySource(ctx) })
	default:
		err = r.step(ctx, stepCheckout, "Check out and verify", func() error {
			workspace, finish, err := r.Driver.Checkout(ctx, sandbox, r.reporter())
			if err != nil {
				return err
			}
			settle = finish
			return r.update(func(s *box.Sandbox) { s.Workspace = &workspace })
		})
	}
	return settle, err
}

func (r *run) copySource(ctx context.Context) error {
	from, release, err := r.LockReady(ctx, r.record().ForkOf)
	if err != nil {
		return err
	}
	defer release()
	fork, err := r.Driver.Copy(ctx, from, r.record())
	if err != nil {
		return err
	}
	return r.update(func(s *box.Sandbox) {
		s.Workspace, s.Runtime, s.Warnings = fork.Workspace, fork.Runtime, from.Warnings
		s.Setup = box.Setup{Created: from.Setup.Created}
	})
}

// approveHook comes before anything is downloaded, so that a refusal costs nothing.
func (r *run) approveHook(ctx context.Context) error {
	sandbox := r.record()
	if hookPending(sandbox) && sandbox.Used {
		return errHookUnknown
	}
	if !hookPending(sandbox) || !sandbox.Plan.HookNeedsApproval || sandbox.Options.ApproveHook == sandbox.Pin.Commit {
		return nil
	}
	answer, err := r.ask(ctx, box.Question{
		Kind:  "hook",
		Title: "Run your hook on this machine, over files that may be a stranger's?",
		Items: []string{fmt.Sprintf("hooks/%s over %s at %s", sandbox.Plan.Hook, sandbox.Pin.Repo, sandbox.Pin.Commit)},
	})
	if err != nil {
		return err
	}
	if !answer.Approved {
		return fault.New(fault.Denied, "hook_not_approved",
			fmt.Sprintf("The hook %s would run on this machine over files that may be a stranger's, and was not approved.", sandbox.Plan.Hook),
			"Retry and approve it, or create the sandbox with --approve-hook "+sandbox.Pin.Commit+".").WithCommand("pinbox retry " + sandbox.Name)
	}
	return r.update(func(s *box.Sandbox) { s.Options.ApproveHook = s.Pin.Commit })
}

// hookPending is false once a sandbox has had a runtime: a hook added to the profile later is for
// later sandboxes.
func hookPending(sandbox box.Sandbox) bool {
	return sandbox.Plan.Hook != "" && sandbox.Hook == nil && sandbox.Runtime == nil && sandbox.ForkOf == ""
}

func (r *run) runHook(ctx context.Context) error {
	if !hookPending(r.record()) {
		return nil
	}
	return r.step(ctx, stepHook, "Run the hook", func() error {
		result, err := r.Driver.RunHook(ctx, r.record(), r.reporter())
		if err != nil {
			return err
		}
		return r.update(func(s *box.Sandbox) { s.Hook = &result })
	})
}

func (r *run) buildImage(ctx context.Context) error {
	return r.step(ctx, stepImage, "Prepare the image", func() error {
		runtime, err := r.Driver.Image(ctx, r.record(), r.reporter())
		if err != nil {
			return err
		}
		if sandbox := r.record(); !sandbox.Used && sandbox.Workspace.Owner != runtime.Owner {
			sandbox.Runtime = &runtime
			workspace, err := r.Driver.Reown(ctx, sandbox)
			if err != nil {
				return err
			}
			return r.update(func(s *box.Sandbox) { s.Workspace, s.Runtime = &workspace, &runtime })
		}
		return r.update(func(s *box.Sandbox) { s.Runtime = &runtime })
	})
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }
