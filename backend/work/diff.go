package work

import (
	"context"
	"io"
	"path"
	"strconv"
	"strings"

	"pinbox/backend/box"
	"pinbox/backend/fault"
	"pinbox/backend/github"
	"pinbox/backend/source"
)

const maxPaths = 500

// DiffQuery selects changes.
type DiffQuery struct {
	// PullRequest asks for the pinned pull request's own changes, in place of the sandbox's.
	PullRequest bool
	// Paths are files or folders, from the workspace's root. None means all.
	Paths []string
	// Patch, if set, receives git's whole patch, and the files get no patch, size or count.
	Patch io.Writer
}

func (q DiffQuery) args(base string) []string {
	return append([]string{base, strconv.FormatBool(q.Patch == nil)}, q.Paths...)
}

// Diff compares the sandbox's files with its pin, or the pin with its pull request's merge base.
func (d *Desk) Diff(ctx context.Context, sandbox box.Sandbox, query DiffQuery) (Changes, error) {
	paths, err := cleanPaths(query.Paths)
	if err != nil {
		return Changes{}, err
	}
	if query.Paths = paths; query.PullRequest {
		return d.pullRequestDiff(ctx, sandbox, query)
	}
	return d.helper(sandbox, readOnly).diff(ctx, sandbox, query)
}

func (run runner) diff(ctx context.Context, sandbox box.Sandbox, query DiffQuery) (Changes, error) {
	changes, limit := Changes{Base: sandbox.Pin.Commit}, readLimit
	if query.Patch != nil { // A pager takes its time.
		limit = transferLimit
	}
	err := run.report(ctx, limit, changesScript.with(query.args(changes.Base)...),
		func(r *records) error { return changes.read(r, query) })
	return changes, err
}

// pullRequestDiff never reads the workspace, so the pull request's code cannot doctor its own diff.
func (d *Desk) pullRequestDiff(ctx context.Context, sandbox box.Sandbox, query DiffQuery) (changes Changes, err error) {
	if source.PullNumber(sandbox.Pin.Ref) == 0 {
		return changes, fault.New(fault.Invalid, "not_a_pull_request", "Sandbox "+sandbox.Name+" was not made from a pull request.",
			"Look at its own changes.").WithCommand("pinbox diff " + sandbox.Name)
	}
	if changes.Base, err = github.PullBase(ctx, sandbox.Pin); err != nil {
		return changes, err
	}
	errand, err := d.openErrand(ctx, sandbox, source.Checkout)
	if err != nil {
		return changes, err
	}
	defer errand.close()
	err = runner(errand.withToken).report(ctx, transferLimit, pullDiffScript.with(query.args(changes.Base)...),
		func(r *records) error { return changes.read(r, query) })
	return changes, err
}

func cleanPaths(paths []string) ([]string, error) {
	if len(paths) > maxPaths {
		return nil, fault.New(fault.Invalid, "diff_paths", "A diff takes at most 500 paths.", "Name their folder.")
	}
	cleaned := make([]string, len(paths))
	for i, name := range paths {
		cleaned[i] = path.Clean(strings.TrimPrefix(name, box.WorkspaceDir+"/"))
		if path.IsAbs(cleaned[i]) || strings.HasPrefix(cleaned[i]+"/", "../") || strings.ContainsRune(name, 0) {
			return nil, fault.New(fault.Invalid, "diff_paths", name+" is not in the workspace.", "Give a path from the repository's root.")
		}
	}
	return cleaned, nil
}
