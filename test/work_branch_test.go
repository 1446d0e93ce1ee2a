package test

import (
	"testing"

	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
)

func TestAPushLeavesABranchAloneThatOnlySharesTheSandboxsName(t *testing.T) {
	t.Parallel()
	w := &workCLI{World: lab.New(t)}
	repo := w.Host.Repo("acme/app")
	pin := repo.Commit("main", githost.Files{"a.txt": "one\n"})
	repo.Branch(pin, "staging")
	theirs := repo.Commit("staging-2", githost.Files{"b.txt": "theirs\n"})
	w.MustPinbox("create", "acme/app", "--name", "staging")
	w.Shell("staging", "echo mine >a.txt")
	w.expect(t, 0, "to staging-3.", "push", "staging", "--commit", "Mine", "--force")
	if repo.Head("staging") != pin || repo.Head("staging-2") != theirs {
		t.Error("somebody else's branch was moved")
	}
	// Its own branch is known by its commits, with no note of the push.
	w.Shell("staging", "rm -r .git/pinbox .git/refs/remotes/origin/staging-3; git commit -q --allow-empty -m More")
	w.expect(t, 0, "branch staging-3 (now at", "push", "staging", "--dry-run")

	w.MustPinbox("repo", "add", "acme/app", "--enable-workflow", "github-self-reviewed")
	w.MustPinbox("create", "acme/app", "--name", "first", "--workflow", "github-self-reviewed")
	w.MustPinbox("fork", "first", "--name", "second")
	w.expect(t, 0, "branch pinbox/first (new", "push", "first", "--dry-run")
	w.expect(t, 0, "branch pinbox/second (new", "push", "second", "--dry-run")
}
