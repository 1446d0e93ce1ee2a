package work

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"pinbox/backend/box"
	"pinbox/backend/fault"
	"pinbox/backend/github"
	"pinbox/backend/plain"
	"pinbox/backend/source"
)

const (
	heads = "refs/heads/"
	// maxBases bounds how many older commits a sandbox's history may start from.
	maxBases = 1000
)

// PushPlan is what a push would send, and where.
type PushPlan struct {
	Repo   source.Repo `json:"repo"`
	Branch string      `json:"branch"`
	// IsDefault says that Branch is the repository's default branch, which only the user can choose.
	IsDefault bool `json:"is_default"`
	// Head is the commit to push. RemoteHead is where the branch is, and empty for a new one.
	Head       string `json:"head"`
	RemoteHead string `json:"remote_head"`
	// Diverged says that the branch has commits that the sandbox's history does not show.
	Diverged bool `json:"diverged"`
	// Log holds the commits that the sandbox's origin/* does not have.
	Log
	// Earlier is how many more commits since the pin go with them, if the host lacks them after all.
	Earlier int `json:"earlier"`
	// Uncommitted is pushed only if it is committed first. LeftOut is never pushed.
	Uncommitted []string `json:"uncommitted"`
	LeftOut     []string `json:"left_out"`
	// Finish is how the sandbox's workflow ends, and Base where a pull request would go.
	Finish box.Finish `json:"finish"`
	Base   string     `json:"base"`
	// CanOpenPull says that the host is GitHub, and WantsPull that the workflow ends this push with one.
	CanOpenPull bool `json:"can_open_pull"`
	WantsPull   bool `json:"wants_pull"`
	// Untouched says that Head is still the pin.
	Untouched bool `json:"untouched"`

	sandbox string
	// localBranch is empty on a detached HEAD.
	localBranch string
	// unpushedModule is a submodule that a commit of all edits would point at a commit that no host has.
	unpushedModule string
	// bases are the commits on the host that the history starts from.
	bases []string
	// own are the subjects of the sandbox's commits, pushed or not, and body the rest of the newest one's message.
	own  []string
	body string
}

// outgoing is the workspace's report. The names in it are the sandbox's to choose.
type outgoing struct {
	PushPlan
	// pushedBefore is where the last push from localBranch went.
	pushedBefore string
	// contains lists tips of origin that HEAD descends from.
	contains []string
}

// PlanPush works out a push to branch or, if that is empty, to a branch other than the default one.
func (d *Desk) PlanPush(ctx context.Context, sandbox box.Sandbox, branch string) (PushPlan, error) {
	if err := needsHost(sandbox); err != nil {
		return PushPlan{}, err
	}
	return d.plan(ctx, d.helper(sandbox, readOnly), sandbox, branch)
}

func needsHost(sandbox box.Sandbox) error {
	if !sandbox.Pin.Repo.IsLocal() {
		return nil
	}
	return fault.New(fault.Invalid, "no_git_host", "Sandbox "+sandbox.Name+" comes from a clone on this machine, so it has no git host.",
		"Export its work, and fetch the bundle into the clone.").WithCommand("pinbox export " + sandbox.Name)
}

func (d *Desk) plan(ctx context.Context, workspace runner, sandbox box.Sandbox, branch string) (PushPlan, error) {
	branch = strings.TrimPrefix(strings.TrimSpace(branch), heads)
	if branch != "" && !isBranchName(branch) {
		return PushPlan{}, fault.New(fault.Invalid, "branch_invalid", "That is not a name that git allows for a branch.",
			"Use letters, digits, dashes and slashes, as in fix/login.")
	}
	var work outgoing
	var branches []github.Branch
	both, bothCtx := errgroup.WithContext(ctx)
	both.Go(func() (err error) {
		work, err = workspace.outgoing(bothCtx, sandbox)
		return err
	})
	both.Go(func() (err error) {
		branches, err = d.Resolver.Branches(bothCtx, sandbox.Pin.Repo)
		return whilePushing(err)
	})
	if err := both.Wait(); err != nil {
		return PushPlan{}, err
	}
	return work.aim(sandbox, branch, branches), nil
}

func (run runner) outgoing(ctx context.Context, sandbox box.Sandbox) (outgoing, error) {
	return run.readOutgoing(ctx, sandbox, outgoingScript.with(append([]string{sandbox.ID}, checkedOut(sandbox)...)...))
}

func (run runner) readOutgoing(ctx context.Context, sandbox box.Sandbox, s script) (outgoing, error) {
	work := outgoing{PushPlan: PushPlan{Uncommitted: []string{}, LeftOut: []string{}}}
	err := run.report(ctx, readLimit, s, func(r *records) error {
		err := r.each(func(kind string) {
			switch {
			case work.read(kind, r):
			case kind == "unsaved":
				work.sort(readFinding(r))
			case kind == "head":
				work.Head, work.localBranch = r.id(), r.text()
			case kind == "pushed":
				if from, to := r.text(), r.text(); from == work.localBranch {
					work.pushedBefore = to
				}
			case kind == "base":
				work.bases = append(work.bases, r.id())
			case kind == "contains":
				work.contains = append(work.contains, r.id())
			case kind == "since-pin":
				work.Earlier = max(r.number()-work.CommitCount, 0)
			case kind == "own":
				work.own = append(work.own, strings.TrimSpace(r.text()))
			case kind == "body":
				work.body = strings.TrimSpace(r.text())
			case kind == "refused":
				if reason, subject := r.text(), plain.Line(r.text()); r.err == nil {
					r.err = refusal(sandbox.Name, reason, subject)
				}
			default:
				r.require(false)
			}
		})
		if err == nil && (work.Head == "" || len(work.bases) > maxBases) {
			return errGarbled
		}
		return err
	})
	return work, err
}

func (o *outgoing) sort(found finding) {
	if module := strings.TrimSuffix(found.folder, "/"); found.kind == "head" && slices.Contains(o.Uncommitted, finding{kind: "edited", name: module}.String()) {
		o.unpushedModule = module
	}
	switch {
	case found.isNested() && len(o.LeftOut) < maxFindings:
		o.LeftOut = append(o.LeftOut, found.String())
	case found.isFile() && !found.isNested() && len(o.Uncommitted) < maxFindings:
		o.Uncommitted = append(o.Uncommitted, found.String())
	}
}

// aim completes the plan with the branch to push to.
func (o outgoing) aim(sandbox box.Sandbox, asked string, branches []github.Branch) PushPlan {
	plan, defaultBranch := o.PushPlan, ""
	if at := slices.IndexFunc(branches, func(b github.Branch) bool { return b.Default }); at >= 0 {
		defaultBranch = branches[at].Name
	}
	plan.sandbox, plan.Repo, plan.CanOpenPull = sandbox.Name, sandbox.Pin.Repo, github.Serves(sandbox.Pin.Repo.Host)
	plan.Finish, plan.Base = cmp.Or(sandbox.Plan.Finish, box.FinishPush), defaultBranch
	if base := strings.TrimPrefix(sandbox.Plan.Base, heads); slices.ContainsFunc(branches, func(b github.Branch) bool { return b.Name == base }) {
		plan.Base = base
	}
	plan.Branch = cmp.Or(asked, o.chooseBranch(sandbox, branches, defaultBranch, plan.Base))
	plan.IsDefault, plan.Untouched = plan.Branch == defaultBranch, plan.Head == sandbox.Pin.Commit
	plan.WantsPull = plan.CanOpenPull && plan.Finish != box.FinishPush && plan.Branch != plan.Base
	if at := slices.IndexFunc(branches, func(b github.Branch) bool { return b.Name == plan.Branch }); at >= 0 {
		plan.RemoteHead = branches[at].Commit
	}
	plan.Diverged = !slices.Contains(slices.Concat([]string{"", plan.Head}, o.bases, o.contains), plan.RemoteHead) &&
		!slices.ContainsFunc(plan.Commits, func(c Commit) bool { return c.ID == plan.RemoteHead })
	return plan
}

// whilePushing rewords a failure to list branches.
func whilePushing(err error) error {
	if err == nil {
		return nil
	}
	reworded := *fault.From(err)
	reworded.Message = strings.Replace(reworded.Message, string(source.Discovery), string(source.Push), 1)
	return &reworded
}
