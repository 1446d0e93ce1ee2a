package work

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pinbox/backend/box"
	"pinbox/backend/plain"
)

const maxFindings = 200

// Unsaved returns one line for each thing that deleting the sandbox would lose, or an error when
// it cannot tell. Ignored files are not work.
func (d *Desk) Unsaved(ctx context.Context, sandbox box.Sandbox) ([]string, error) {
	return d.helper(sandbox, readOnly).unsaved(ctx, sandbox)
}

func (run runner) unsaved(ctx context.Context, sandbox box.Sandbox) ([]string, error) {
	var lines []string
	err := run.report(ctx, surveyLimit, surveyScript.with(checkedOut(sandbox)...), func(r *records) error {
		return r.each(func(kind string) {
			r.require(kind == "unsaved")
			lines = append(lines, readFinding(r).String())
			if len(lines) == maxFindings && !r.atEnd() {
				lines, r.err = append(lines, "and more"), errEnough
			}
		})
	})
	return lines, err
}

// checkedOut lists the commits that the sandbox started with.
func checkedOut(sandbox box.Sandbox) []string {
	commits := []string{sandbox.Pin.Commit}
	if sandbox.Workspace != nil {
		for _, submodule := range sandbox.Workspace.Contents.Submodules {
			commits = append(commits, submodule.Commit)
		}
	}
	return commits
}

// finding is one record of scripts/survey.sh.
type finding struct {
	kind string
	// folder is the submodule or worktree that it is in, with a final slash.
	folder string
	name   string
	count  int
}

func readFinding(r *records) finding {
	return finding{kind: r.text(), folder: r.text(), name: r.text(), count: r.number()}
}

// isFile reports whether the finding is an uncommitted change.
func (f finding) isFile() bool {
	return slices.Contains([]string{"edited", "deleted", "untracked"}, strings.TrimPrefix(f.kind, "more "))
}

// isNested reports whether the finding belongs to another repository than the workspace's own.
func (f finding) isNested() bool {
	return f.folder != "" || f.isFile() && strings.HasSuffix(f.name, "/")
}

func (f finding) String() string {
	var line string
	switch f.kind {
	case "commits", "head":
		line = Counted(f.count, "unpushed commit") + " on " + describeRef(f.name)
	case "left":
		line = Counted(f.count, "commit") + " left behind at " + f.name + ", on no branch"
	case "stash":
		line = "stash: " + f.name
	case "outside":
		return plain.Line("worktree outside " + box.WorkspaceDir + ", whose files cannot be checked: " + f.folder)
	case "more edited", "more deleted", "more untracked":
		line = Counted(f.count, f.kind+" file")
	default:
		return plain.Line(f.kind + ": " + f.folder + f.name)
	}
	if f.folder != "" {
		line += " (in " + strings.TrimSuffix(f.folder, "/") + ")"
	}
	return plain.Line(line)
}

func describeRef(ref string) string {
	if name, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
		return "branch " + name
	}
	if name, ok := strings.CutPrefix(ref, "refs/tags/"); ok {
		return "tag " + name
	}
	if ref == "HEAD" {
		return "the detached HEAD"
	}
	return ref
}

// Counted is "1 file" or "2 files".
func Counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
