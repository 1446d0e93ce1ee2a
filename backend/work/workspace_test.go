package work

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"pinbox/backend/box"
	"pinbox/backend/excerpt"
	"pinbox/backend/source"
)

// workspace is a repository as a checkout leaves it, on which the helper's scripts run with no container.
type workspace struct {
	t       *testing.T
	dir     string
	sandbox box.Sandbox
}

func newWorkspace(t *testing.T, setup string) *workspace {
	t.Helper()
	w := &workspace{t: t, dir: t.TempDir()}
	commit := w.sh(`git init -q -b main .; echo one >a.txt; echo two >b.txt; echo ignored/ >.gitignore
		` + setup + `
		git add -A; git commit -qm first; git checkout -q --detach; git branch -qD main
		git update-ref refs/remotes/origin/main HEAD; git rev-parse HEAD`)
	w.sandbox = box.Sandbox{ID: "id", Name: "box", Pin: source.Pin{Ref: "refs/heads/main", Commit: commit}, Workspace: &box.Workspace{}}
	return w
}

// withSubmodule is set-up that adds the submodule lib.
const withSubmodule = `up=$(mktemp -d); git init -q $up; echo lib >$up/l.txt; git -C $up add .; git -C $up commit -qm lib
	git -c protocol.file.allow=always submodule -q add $up lib`

func (w *workspace) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir = w.dir
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "TMPDIR=" + w.t.TempDir(), "MEMORY_DIR=" + w.t.TempDir(), "HOME=" + w.t.TempDir(), "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=Mona", "GIT_AUTHOR_EMAIL=mona@example.com", "GIT_COMMITTER_NAME=Mona", "GIT_COMMITTER_EMAIL=mona@example.com",
	}
	return cmd
}

func (w *workspace) sh(text string) string {
	w.t.Helper()
	cmd := w.command(w.t.Context(), "bash", "-ec", text)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		w.t.Fatalf("%s: %v\n%s", text, err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

func (w *workspace) runner() runner {
	return func(ctx context.Context, limit time.Duration, s script, stdin io.Reader, stdout io.Writer) error {
		complaints := make(excerpt.Head, 0, 1000)
		cmd := w.command(ctx, command(limit, s)...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, &complaints
		err := cmd.Run()
		if _, exited := errors.AsType[*exec.ExitError](err); exited {
			err = nil
		}
		return outcome(cmd.ProcessState.ExitCode(), err, limit, complaints)
	}
}
