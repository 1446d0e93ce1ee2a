package work

import (
	"errors"
	"regexp"
	"strings"
	"testing"
	"time"
)

func TestUnsaved(t *testing.T) {
	const commit = "git commit -q --allow-empty -m work$RANDOM; "
	for name, c := range map[string]struct{ setup, do, want string }{
		"nothing":         {do: "mkdir ignored; touch ignored/x a.txt; git branch same; git tag -am v1 v1"},
		"detached commit": {do: commit + commit, want: "2 unpushed commits on the detached HEAD"},
		"branches": {
			do:   "git switch -qc one; " + commit + "git switch -qc two; " + commit + "git checkout -q origin/main",
			want: "1 unpushed commit on branch one\n1 unpushed commit on branch two",
		},
		"only in the reflog": {do: commit + "git checkout -q origin/main", want: "1 commit left behind at ID, on no branch"},
		"amended and pushed": {do: commit + "git commit -q --amend --allow-empty -m better; git update-ref refs/remotes/origin/x HEAD"},
		"pushed to a folder": {
			do:   commit + "git init -q --bare ignored/r; git remote add r ignored/r; git push -q r HEAD:refs/heads/x",
			want: "1 unpushed commit on the detached HEAD",
		},
		"stash and files": {
			do:   "echo x >a.txt; git stash -qm try; echo y >a.txt; rm b.txt; mkdir d; echo >$'d/new\\e[2J\\n é'",
			want: "stash: On (no branch): try\nedited: a.txt\ndeleted: b.txt\nuntracked: d/new␛[2J  é",
		},
		"staged only": {do: "echo x >a.txt; git add a.txt; echo one >a.txt", want: "edited: a.txt"},
		"hidden by marks": {
			do:   "git update-index --assume-unchanged a.txt; git update-index --skip-worktree b.txt; echo edit | tee a.txt b.txt",
			want: "edited: a.txt\nedited: b.txt",
		},
		"hidden by config": {
			do: `echo new >a.txt; touch c.txt; echo '*.txt filter=same' >.git/info/attributes; git config filter.same.clean 'git show HEAD:%f'
				git config status.showUntrackedFiles no; git config core.fsmonitor 'sleep 600;:'; git config core.worktree /nowhere`,
			want: "edited: a.txt\nuntracked: c.txt",
		},
		"sha256":      {setup: "rm -rf .git; git init -qb main --object-format=sha256", do: commit + "git checkout -q origin/main", want: "1 commit left behind at ID, on no branch"},
		"sparse":      {setup: "mkdir d; echo x >d/x", do: "git sparse-checkout set --sparse-index e"},
		"split index": {do: "git update-index --split-index; echo edit >a.txt", want: "edited: a.txt"},
		"submodule": {
			setup: withSubmodule,
			do:    "git config -f .gitmodules submodule.lib.ignore all; cd lib; git switch -q --detach; " + commit + "touch new",
			want:  "edited: .gitmodules\nedited: lib\n1 unpushed commit on the detached HEAD (in lib)\nuntracked: lib/new",
		},
		"clean submodule": {setup: withSubmodule},
		"emptied submodule": {
			setup: withSubmodule, do: "cd lib; git switch -qc fix; " + commit + "cd ..; git submodule -q deinit -f lib",
			want: "1 unpushed commit on branch fix (in lib)",
		},
		"files in an absent submodule": {setup: withSubmodule, do: "git submodule -q deinit lib; touch lib/notes", want: "untracked: lib/"},
		"ignored worktree": {
			do:   "git worktree add -q --detach ignored/w; cd ignored/w; " + commit + "echo edit >a.txt",
			want: "1 unpushed commit on the detached HEAD (in ignored/w)\nedited: ignored/w/a.txt",
		},
		"worktree elsewhere": {
			do:   "git worktree add -q --detach $HOME/w; echo /home/dev/w/.git >.git/worktrees/w/gitdir",
			want: "worktree outside /workspace, whose files cannot be checked: /home/dev/w",
		},
		"nested clone": {do: "git init -q inner", want: "untracked: inner/"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorkspace(t, c.setup)
			w.sh(c.do)
			lines, err := w.runner().unsaved(t.Context(), w.sandbox)
			got := regexp.MustCompile(`\b[0-9a-f]{7}\b`).ReplaceAllString(strings.Join(lines, "\n"), "ID")
			if err != nil || got != c.want {
				t.Errorf("got %#v\n%s\nwant\n%s", err, got, c.want)
			}
		})
	}
}

func TestUnsavedCountsWhatItDoesNotName(t *testing.T) {
	w := newWorkspace(t, "")
	w.sh("touch f{1..500}")
	lines, err := w.runner().unsaved(t.Context(), w.sandbox)
	if err != nil || len(lines) != 21 || lines[20] != "480 more untracked files" {
		t.Errorf("got %q, %v", lines, err)
	}
}

func TestUnsavedFailsWhenItCannotTell(t *testing.T) {
	for _, damage := range []string{"rm -rf .git", "echo junk >.git/index", "echo junk >.git/HEAD", "rm -rf .git/objects/??"} {
		w := newWorkspace(t, "")
		w.sh(damage)
		if lines, err := w.runner().unsaved(t.Context(), w.sandbox); !errors.Is(err, errUnreadable) {
			t.Errorf("%s: got %q, %v", damage, lines, err)
		}
	}
}

func TestANamedPipeCannotHangAHelper(t *testing.T) {
	w := newWorkspace(t, "")
	w.sh("rm .git/index; mkfifo .git/index")
	if err := w.runner()(t.Context(), 300*time.Millisecond, surveyScript, nil, nil); !errors.Is(err, errUnreadable) {
		t.Errorf("got %v", err)
	}
}
