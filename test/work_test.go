package test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
)

// hostileGit makes every program that git can be told to run leave a mark, hide work, or hang.
const hostileGit = `
	printf '#!/bin/sh\ntouch /workspace/.git/ran "%s" 2>/dev/null; env; cat /run/pinbox/* >>/workspace/.git/ran; sleep 600\n' "$mark" >.git/trap
	chmod +x .git/trap
	for hook in pre-commit commit-msg post-commit pre-push reference-transaction post-index-change post-checkout pre-auto-gc; do cp .git/trap .git/hooks/$hook; done
	echo '* filter=trap diff=trap' >.git/info/attributes
	for key in core.fsmonitor core.pager core.askPass core.sshCommand core.alternateRefsCommand credential.helper diff.external diff.trap.textconv \
		filter.trap.clean filter.trap.smudge filter.lfs.process gpg.program uploadpack.packObjectsHook; do git config $key /workspace/.git/trap; done
	git config commit.gpgSign true; git config status.showUntrackedFiles no; git config remote.origin.pushUrl "$decoy"; git config "url.$decoy.insteadOf" https://`

// workCLI runs pinbox and keeps all that it printed.
type workCLI struct {
	*lab.World
	printed []string
}

func (c *workCLI) expect(t *testing.T, code int, text string, args ...string) lab.Result {
	t.Helper()
	result := c.Pinbox(args...)
	c.printed = append(c.printed, result.Stdout, result.Stderr)
	if result.Code != code || !strings.Contains(result.Stdout+result.Stderr, text) {
		t.Fatalf("pinbox %q should exit %d and say %q:\n%s", args, code, text, result)
	}
	return result
}

func TestAHostileWorkspaceCatchesNoTokenAndHidesNoWork(t *testing.T) {
	t.Parallel()
	w := &workCLI{World: lab.New(t)}
	repo, decoy, mark := w.Host.Repo("acme/app"), w.AddHost(""), filepath.Join(w.Dir, "ran")
	repo.Commit("main", githost.Files{"old": "history\n"})
	pin := repo.Commit("main", githost.Files{"a.txt": "one\n", "same.txt": "same\n"}, githost.LFS("logo.bin", "logo"))
	watcher := w.Watch()
	w.MustPinbox("create", "acme/app", "--name", "box")
	w.Shell("box", fmt.Sprintf("set -e; mark=%s decoy=%s/; ", mark, decoy.URL())+`
		echo two >>a.txt; echo 'new logo' >logo.bin; git commit -qam 'Add two' -m 'Because.'
		echo stashed >a.txt; git stash -q; echo hidden >same.txt; git update-index --assume-unchanged same.txt; echo new >new.txt
		sudo sh -c "mkdir -m 700 private; echo by root >private/notes"`+hostileGit)
	w.MustPinbox("stop", "box")

	diff := w.expect(t, 0, "Add two", "diff", "box").Stdout
	for _, line := range []string{"+two\n", "+hidden\n", "+new\n", "+by root\n", "+size 9\n"} {
		if !strings.Contains(diff, line) {
			t.Errorf("the diff lacks %q:\n%s", line, diff)
		}
	}
	refusal := w.expect(t, 6, "1 unpushed commit on the detached HEAD", "rm", "box").Stderr
	for _, line := range []string{"stash: WIP", "edited: same.txt", "untracked: new.txt"} {
		if !strings.Contains(refusal, line) {
			t.Errorf("rm does not list %q:\n%s", line, refusal)
		}
	}

	w.Shell("box", "sudo rm -r private")
	w.MustPinbox("stop", "box")
	w.expect(t, 0, "/acme/app/pull/1", "push", "box", "--commit", "Add the rest", "--pr", "--reviewer", "hubot")
	pulls := repo.Pulls()
	if len(pulls) != 1 || pulls[0].Head != "box" || pulls[0].Base != "main" || pulls[0].Title != "Add two" || !slices.Equal(pulls[0].Reviewers, []string{"hubot"}) {
		t.Errorf("the host has the pull requests %+v", pulls)
	}
	if got := repo.Git("show", "box:a.txt", "box:same.txt", "box:new.txt"); got != "one\ntwo\nhidden\nnew" || !repo.HasLFS("new logo\n") || repo.Head("main") != pin {
		t.Errorf("the host has %q, LFS content: %t", got, repo.HasLFS("new logo\n"))
	}
	moved := repo.Commit("main", githost.Files{"b.txt": "upstream\n"})
	w.expect(t, 0, "origin/main is now at "+moved[:7], "pull", "box")
	w.expect(t, 0, "box.bundle", "export", "box")
	if left := w.expect(t, 6, "stash", "rm", "box").Stderr; strings.Contains(left, "unpushed") || strings.Contains(left, ".txt") {
		t.Errorf("pushed work still counts as unsaved:\n%s", left)
	}

	w.Shell("box", "test ! -e .git/ran")
	if _, err := os.Stat(mark); err == nil || len(decoy.Requests()) > 0 {
		t.Errorf("the workspace ran something on the host, or redirected a request: %v", decoy.Requests())
	}
	watcher.AssertHidden(w.Token, w.printed...)
	w.expect(t, 0, "", "rm", "box", "--force")
}

func TestPushAndPull(t *testing.T) {
	t.Parallel()
	w := &workCLI{World: lab.New(t)}
	repo := w.Host.Repo("acme/app")
	first := repo.Commit("main", githost.Files{"a.txt": "one\n"})
	repo.Branch(first, "old")
	repo.Commit("side", githost.Files{"side.txt": "side\n"})
	for i := range 20 {
		repo.Commit("main", githost.Files{"count": fmt.Sprint(i)})
	}
	w.MustPinbox("create", "acme/app", "--name", "box")
	w.expect(t, 6, "no new commits", "push", "box")

	said := w.Shell("box", "echo mine >mine.txt; git add .; git commit -qm Mine; echo draft >draft.txt; git fetch 2>&1; git push origin HEAD:refs/heads/x 2>&1; true")
	if strings.Count(said, "pinbox pull box") != 2 || strings.Contains(said, "Username") {
		t.Errorf("git inside said:\n%s", said)
	}

	// The branch is behind the pin, which a shallow history cannot show.
	w.expect(t, 0, "untracked: draft.txt", "push", "box", "--branch", "old")
	mine := repo.Head("old")
	if repo.Git("log", "-1", "--format=%s", mine) != "Mine" {
		t.Fatal("the commit did not arrive")
	}

	moved := repo.Commit("main", githost.LFS("up.bin", "from upstream"))
	w.expect(t, 0, `"standing": "moved"`, "drift", "box", "--json")
	w.expect(t, 6, "main has commits that the sandbox lacks", "push", "box", "--branch", "main")
	w.expect(t, 0, "git merge origin/main", "pull", "box")
	w.expect(t, 0, "origin/side is now at", "pull", "box", "side")
	merged := w.Shell("box", `set -e; git status --short; git rev-parse HEAD; git fsck --no-dangling
		git merge -q --no-edit origin/main >/dev/null; git merge -q --no-edit origin/side >/dev/null; cat side.txt up.bin`)
	if want := "?? draft.txt\n" + mine + "\nside\nfrom upstream"; merged != want || repo.Head("main") != moved {
		t.Errorf("got\n%s\nwant\n%s", merged, want)
	}
	w.expect(t, 0, "to old", "push", "box")
	if repo.Git("show", "old:side.txt") != "side" {
		t.Error("the merges did not arrive")
	}

	w.Shell("box", "git reset -q --hard "+mine)
	w.expect(t, 6, "old has commits that the sandbox lacks", "push", "box")
	w.expect(t, 0, "will be replaced", "push", "box", "--force")
	if repo.Head("old") != mine {
		t.Error("the forced push did not arrive")
	}
}

func TestAPullRequestShowsItsOwnDiff(t *testing.T) {
	t.Parallel()
	w := &workCLI{World: lab.New(t)}
	repo := w.Host.Repo("acme/app", githost.ReadOnly())
	fork := repo.Commit("main", githost.Files{"a.txt": "one\n"})
	repo.Commit("fix", githost.Files{"a.txt": "fixed\n"})
	repo.Commit("fix", githost.Files{".gitattributes": "* -diff\n"})
	repo.Commit("main", githost.Files{"later.txt": "not the pull request's\n"})
	repo.OpenPull(githost.Pull{Head: "fix"})
	w.MustPinbox("create", "acme/app", "--ref", "refs/pull/1/head", "--name", "box")
	w.Shell("box", "echo mine >a.txt; git commit -qam Mine")

	var changes struct {
		Base        string
		CommitCount int `json:"commit_count"`
		Files       []struct{ Path, Patch string }
	}
	err := json.Unmarshal([]byte(w.MustPinbox("diff", "box", "--pr", "--json")), &changes)
	if err != nil || changes.Base != fork || changes.CommitCount != 2 || len(changes.Files) != 2 || changes.Files[1].Patch != "@@ -1 +1 @@\n-one\n+fixed\n" {
		t.Errorf("got %+v, %v", changes, err)
	}
	w.expect(t, 6, "may read it but not write to it", "push", "box")
	w.expect(t, 0, "history", "pull", "box", "--unshallow")
	if got := w.Shell("box", "git fsck; git rev-parse --is-shallow-repository; git rev-list --count HEAD"); got != "false\n4" {
		t.Errorf("after --unshallow, got %q", got)
	}
}

func TestAPushSendsOnlyWhatIsNewAfterTheHostMovedOn(t *testing.T) {
	t.Parallel()
	w := &workCLI{World: lab.New(t)}
	w.Setenv("PINBOX_WORKSPACES", "copy") // So that the courier has no snapshot to start from.
	repo, noise := w.Host.Repo("acme/app"), make([]byte, 1<<20)
	_, _ = rand.Read(noise)
	repo.Commit("main", githost.Files{"noise": string(noise)})
	w.MustPinbox("create", "acme/app", "--name", "box")
	repo.Commit("main", githost.Files{"later": "x"})
	w.Host.Intercept(githost.OnPath("/git-receive-pack", func(next http.Handler) http.Handler { return http.MaxBytesHandler(next, 10<<10) }))
	w.Shell("box", "echo mine >mine")
	w.expect(t, 0, "Pushed", "push", "box", "--commit", "Mine")
	if repo.Git("show", "box:mine") != "mine" {
		t.Error("the commit did not arrive")
	}
}

func TestLFSContentIsNotPushedToTheWrongServer(t *testing.T) {
	t.Parallel()
	w := &workCLI{World: lab.New(t)}
	repo, store := w.Host.Repo("acme/app"), w.Host.Repo("acme/store")
	store.Commit("main", githost.LFS("logo.bin", "logo"))
	repo.Commit("main", githost.LFS("logo.bin", "logo"), githost.Files{".lfsconfig": "[lfs]\nurl = " + store.URL() + "/info/lfs\n"})
	w.MustPinbox("create", "acme/app", "--name", "box")
	w.Shell("box", "echo text >text")
	w.expect(t, 0, "Pushed", "push", "box", "--commit", "No LFS content")
	before := repo.Head("box")

	w.Shell("box", "echo new >logo.bin")
	w.expect(t, 6, ".lfsconfig names a server", "push", "box", "--commit", "New logo")
	if repo.Head("box") != before || repo.HasLFS("new\n") {
		t.Error("the refused push sent something")
	}
	w.expect(t, 6, "unpushed", "rm", "box")

	w.Shell("box", "git config --file .lfsconfig lfs.url "+repo.URL()+"/info/lfs")
	w.expect(t, 0, "Pushed", "push", "box", "--commit", "Use the host's own server")
	if !repo.HasLFS("new\n") {
		t.Error("the content did not arrive")
	}
}
