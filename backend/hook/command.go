package hook

import (
	"context"
	"path/filepath"
	"runtime"
	"strings"

	"pinbox/backend/box"
	"pinbox/backend/fault"
)

// RunCommands runs a repository's approved commands on the host as a hook runs, one after another,
// in a private copy of a fresh checkout. Nothing that they change there reaches the workspace.
func (r Runner) RunCommands(ctx context.Context, sandbox box.Sandbox, label string, commands [][]string, workspace Workspace, report box.Reporter) error {
	scratch, discard, err := r.scratch(ctx, sandbox.ID)
	if err != nil {
		return err
	}
	defer discard()
	copied, err := newStage(filepath.Join(scratch, "workspace"), speller(runtime.GOOS))
	if err != nil {
		return err
	}
	defer copied.root.Close()
	if err := copied.fill(ctx, workspace); err != nil {
		return err
	}
	for _, words := range commands {
		if runtime.GOOS == "windows" && words[0] == "/bin/sh" {
			words = findInterpreter(words)
		} else if strings.Contains(words[0], "/") && !filepath.IsAbs(words[0]) {
			words[0] = filepath.Join(copied.dir, words[0])
		}
		err := script{label: label, command: words, timeout: defaultTimeout}.run(ctx, copied.dir, sandbox, report.Log)
		if failure := fault.From(err); failure != nil {
			if failure.Kind == fault.Failed {
				failure.Remedy = "Mend it and retry, or create the sandbox with --no-devcontainer."
			}
			return failure
		}
	}
	return nil
}
