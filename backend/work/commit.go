package work

import (
	"context"
	"strings"

	"pinbox/backend/box"
	"pinbox/backend/fault"
	"pinbox/backend/hostcmd"
)

const maxMessage = 64 << 10

// commitPlanned commits the sandbox's uncommitted files on top of the plan's head, as the host's git user
// and with none of the workspace's hooks. It returns the plan as it is afterwards.
func (run runner) commitPlanned(ctx context.Context, sandbox box.Sandbox, plan PushPlan, message string) (PushPlan, error) {
	message = strings.TrimSpace(strings.ReplaceAll(message, "\r\n", "\n"))
	if message == "" || len(message) > maxMessage || strings.ContainsRune(message, 0) {
		return plan, fault.New(fault.Invalid, "commit_message", "A commit needs a message, of up to 64 KiB of text.", "Say what the changes are.")
	}
	name, email := hostcmd.GitIdentity(ctx)
	if name == "" || email == "" {
		return plan, fault.New(fault.Invalid, "git_identity", "Git on this machine has no name and email to commit with.", "Set them, then push again.").
			WithCommand(`git config --global user.name "NAME" && git config --global user.email EMAIL`)
	}
	// Stopping halfway could leave git's lock in the workspace.
	after, err := run.commit(context.WithoutCancel(ctx), sandbox, plan.Head, name, email, message)
	plan.Head, plan.bases, plan.own, plan.body = after.Head, after.bases, after.own, after.body
	return plan, err
}

func (run runner) commit(ctx context.Context, sandbox box.Sandbox, head, name, email, message string) (outgoing, error) {
	return run.readOutgoing(ctx, sandbox, commitScript.with(sandbox.Pin.Commit, head, name, email, message))
}

func refusal(name, reason, subject string) error {
	var cause string
	remedy := "Commit inside the sandbox, then push again."
	switch reason {
	case "busy":
		cause = "git is in the middle of something there (" + subject + ")"
	case "filtered":
		cause = subject + " goes through a git filter, which Pinbox does not run"
	case "submodule":
		cause = "submodule " + subject + " is at a commit that is not pushed, so nobody else could check the result out"
		remedy = "Commit the rest inside the sandbox, then push again. A patch from pinbox export holds the submodule's changes."
	case "hooked":
		cause = "the profile's hook also changed " + subject + ", and its changes are not yours to push"
		remedy += " To include that file, first run git update-index --no-skip-worktree on it, or git add -f if the hook made it."
	default:
		return ErrStalePlan
	}
	return fault.New(fault.Conflict, "commit_refused", "Pinbox cannot commit for you: "+cause+".", remedy).WithCommand("pinbox shell " + name)
}
