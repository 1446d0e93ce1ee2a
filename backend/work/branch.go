package work

import (
	"slices"
	"strconv"
	"strings"

	"pinbox/backend/box"
	"pinbox/backend/github"
	"pinbox/backend/source"
)

// workflowPrefix starts the name of the branch that a workflow begins a sandbox on.
const workflowPrefix = "pinbox/"

// chooseBranch returns the first fitting name that is not one to avoid.
func (o outgoing) chooseBranch(sandbox box.Sandbox, branches []github.Branch, avoid ...string) string {
	local := o.localBranch
	if sandbox.Plan.StartBranch && (local == workflowPrefix+sandbox.Name || sandbox.ForkOf != "" && strings.HasPrefix(local, workflowPrefix)) {
		// A fork is on its source's branch, and is another attempt.
		local = o.unclaimed(workflowPrefix+sandbox.Name, sandbox, branches)
	}
	names := []string{o.pushedBefore, local}
	// A host that names no default branch may have the pinned one as that.
	if pinned, isBranch := strings.CutPrefix(sandbox.Pin.Ref, heads); isBranch && avoid[0] != "" {
		names = append(names, pinned)
	}
	for _, name := range append(names, o.unclaimed(sandbox.Name, sandbox, branches)) {
		if isBranchName(name) && !slices.ContainsFunc(avoid, func(other string) bool { return strings.EqualFold(name, other) }) {
			return name
		}
	}
	return workflowPrefix + sandbox.ID
}

// unclaimed numbers a name that Pinbox made up, until the host has no such branch of anybody else's.
// A sandbox called "staging" must not move the branch of that name.
func (o outgoing) unclaimed(stem string, sandbox box.Sandbox, branches []github.Branch) string {
	isOwn := func(commit string) bool {
		return commit != sandbox.Pin.Commit && (commit == o.Head || slices.Contains(o.contains, commit) ||
			slices.ContainsFunc(o.Commits, func(c Commit) bool { return c.ID == commit }))
	}
	for name, n := stem, 2; ; name, n = stem+"-"+strconv.Itoa(n), n+1 {
		if !slices.ContainsFunc(branches, func(b github.Branch) bool { return b.Name == name && !isOwn(b.Commit) }) {
			return name
		}
	}
}

func isBranchName(name string) bool {
	return source.CheckRef(name) == nil && len(name) <= 240 && name != "HEAD" && name != "@" &&
		!strings.HasPrefix(name, "-") && !strings.HasPrefix(name, "refs/")
}
