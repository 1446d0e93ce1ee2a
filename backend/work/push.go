package work

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"pinbox/backend/box"
	"pinbox/backend/checkout"
	"pinbox/backend/excerpt"
	"pinbox/backend/fault"
	"pinbox/backend/github"
	"pinbox/backend/plain"
	"pinbox/backend/source"
)

// PushOptions are the user's choices for a push.
type PushOptions struct {
	// Commit first commits what is uncommitted, with Message.
	Commit  bool   `json:"commit"`
	Message string `json:"message"`
	// Force replaces the plan's RemoteHead, and nothing newer.
	Force bool `json:"force"`
	// PullRequest opens one, or finds the one that is open.
	PullRequest bool `json:"pull_request"`
	// Title and Body default to what the commits say, and Base to the plan's.
	Title     string   `json:"title"`
	Body      string   `json:"body"`
	Base      string   `json:"base"`
	Draft     bool     `json:"draft"`
	Reviewers []string `json:"reviewers"`
}

// Pushed is what a push did.
type Pushed struct {
	Repo   source.Repo `json:"repo"`
	Branch string      `json:"branch"`
	Head   string      `json:"head"`
	// UpToDate says that the branch was already at Head.
	UpToDate bool         `json:"up_to_date"`
	Pull     *github.Pull `json:"pull,omitempty"`
	// PullExisted says that the pull request was already open.
	PullExisted bool           `json:"pull_existed,omitempty"`
	Warnings    []*fault.Error `json:"warnings"`
}

// Check refuses a push that cannot succeed, before anything is committed or sent.
func (o PushOptions) Check(plan PushPlan) error {
	switch {
	case plan.Untouched && !o.commits(plan) && (!o.Force || plan.RemoteHead == ""):
		return nothingToPush(plan)
	case o.commits(plan) && plan.unpushedModule != "":
		return refusal(plan.sandbox, "submodule", plain.Line(plan.unpushedModule))
	case !o.PullRequest:
		return nil
	case !plan.CanOpenPull:
		return fault.New(fault.Invalid, "pull_unsupported", "Pinbox opens pull requests only on GitHub.", "Push without one.")
	case plan.Branch == o.BaseOf(plan):
		return fault.New(fault.Invalid, "pull_same_branch", "A pull request cannot go from "+plan.Branch+" to itself.", "Push to another branch.")
	case plan.Finish == box.FinishPeerReview && plan.RemoteHead == "" && len(o.reviewers()) == 0:
		return fault.New(fault.Invalid, "reviewers_needed", "This sandbox's workflow asks for reviewers.", "Name at least one.").
			WithCommand("pinbox push " + plan.sandbox + " --reviewer LOGIN")
	}
	return nil
}

// BaseOf is the branch that a pull request would go to.
func (o PushOptions) BaseOf(plan PushPlan) string {
	return cmp.Or(strings.TrimPrefix(strings.TrimSpace(o.Base), heads), plan.Base)
}

func (o PushOptions) commits(plan PushPlan) bool { return o.Commit && len(plan.Uncommitted) > 0 }

func (o PushOptions) reviewers() []string {
	return strings.Fields(strings.ReplaceAll(strings.Join(o.Reviewers, " "), ",", " "))
}

// Push plans a push to branch, and carries it out with the options that decide returns for the plan.
// Every step can be repeated, so a push that was cut off is finished by the next.
func (d *Desk) Push(ctx context.Context, sandbox box.Sandbox, branch string, decide func(PushPlan) (PushOptions, error)) (Pushed, error) {
	if err := needsHost(sandbox); err != nil {
		return Pushed{}, err
	}
	// The two containers start together, and nothing but the end waits for their removal.
	var tidying sync.WaitGroup
	defer tidying.Wait()
	workspace, err := d.openHelper(ctx, sandbox)
	if err != nil {
		return Pushed{}, err
	}
	defer tidying.Go(workspace.close)
	errand, err := d.openErrand(ctx, sandbox, source.Push)
	if err != nil {
		return Pushed{}, err
	}
	dismiss := sync.OnceFunc(func() { tidying.Go(errand.close) })
	defer dismiss()

	plan, err := d.plan(ctx, workspace.read, sandbox, branch)
	if err != nil {
		return Pushed{}, err
	}
	options, err := decide(plan)
	if err == nil {
		err = options.Check(plan)
	}
	if err == nil && options.commits(plan) {
		plan, err = workspace.write.commitPlanned(ctx, sandbox, plan, options.Message)
	}
	if err != nil {
		return Pushed{}, err
	}
	pushed := Pushed{Repo: plan.Repo, Branch: plan.Branch, Head: plan.Head, UpToDate: plan.Head == plan.RemoteHead, Warnings: []*fault.Error{}}
	if !pushed.UpToDate {
		err = pushed.send(ctx, workspace.read, errand, sandbox, plan, options.Force)
	}
	dismiss()
	if source.RepoMoved.In(err) {
		if renamed, lookup := d.Resolver.Resolve(ctx, source.Spec{Repo: plan.Repo}); lookup == nil && renamed.Repo != plan.Repo {
			sandbox.Pin.Repo, pushed.Repo = renamed.Repo, renamed.Repo
			if errand, err = d.openErrand(ctx, sandbox, source.Push); err == nil {
				err = pushed.send(ctx, workspace.read, errand, sandbox, plan, options.Force)
				tidying.Go(errand.close)
			}
		}
	}
	if err != nil {
		return pushed, err
	}
	mark := markPushedScript.with(sandbox.ID, plan.Head, plan.localBranch, plan.Branch)
	marked := make(chan error)
	go func() { marked <- workspace.write(context.WithoutCancel(ctx), surveyLimit, mark, nil, nil) }()
	if options.PullRequest {
		err = pushed.openPull(ctx, plan, options)
	}
	if <-marked != nil {
		pushed.warn("push_unrecorded", "origin/"+plan.Branch+" could not be updated in the sandbox, so the commits still count as unpushed there.", "Push again.")
	}
	return pushed, err
}

// send moves the commits into a courier while that holds no token, and from there to the host.
func (p *Pushed) send(ctx context.Context, workspace runner, errand *errand, sandbox box.Sandbox, plan PushPlan, force bool) error {
	if len(sandbox.Workspace.Layers) == 0 || !slices.Equal(plan.bases, []string{sandbox.Pin.Commit}) {
		if err := errand.withToken(ctx, transferLimit, fetchBasesScript.with(plan.bases...), nil, nil); err != nil {
			return err
		}
	}
	var received Pulled
	err := pipe(ctx,
		func(ctx context.Context, w io.Writer) error {
			work := sendWorkScript.with(slices.Concat([]string{sandbox.Pin.Commit, plan.Head}, plan.bases)...)
			return workspace(ctx, transferLimit, work, nil, w)
		},
		func(ctx context.Context, r io.Reader) error {
			return runner(errand.withoutToken).exchange(ctx, transferLimit, receiveWorkScript.with(plan.Head), io.LimitReader(r, maxStream), received.read)
		})
	if source.GitFailed.In(err) {
		return source.Push.Explain(fault.Invalid, "push_malformed", plan.Repo, "the commits are damaged, or larger than 2 GiB",
			"Check them with git fsck in the sandbox.").WithCommand("pinbox exec " + sandbox.Name + " -- git fsck")
	}
	if err != nil {
		return err
	}
	elsewhere := func(named string) bool { return !checkout.IsOwnLFSServer(named, plan.Repo) }
	if received.storedLFS > 0 && slices.ContainsFunc(received.lfsServers, elsewhere) {
		return source.Push.Explain(fault.Conflict, "push_lfs_elsewhere", plan.Repo,
			"the commits have new LFS content, and .lfsconfig names a server for it that Pinbox does not upload to",
			"Export the work, and push it from your own clone.").WithCommand("pinbox export " + sandbox.Name)
	}
	said := make(excerpt.Head, 0, 32<<10)
	defer func() { clear(said) }()
	push := pushScript.with(slices.Concat([]string{plan.Branch, plan.RemoteHead, strconv.FormatBool(force)}, plan.bases)...)
	if err := errand.withToken(ctx, transferLimit, push, nil, &said); err != nil {
		return explainRejection(sandbox, plan, said, err)
	}
	if received.MissingLFS > 0 {
		p.warn("lfs_missing", fmt.Sprintf("The sandbox has the pointer but not the content of %s in these commits.", Counted(received.MissingLFS, "LFS file")),
			"Unless the host already has that content, add the files again and push.")
	}
	return nil
}

func (p *Pushed) warn(code, message, remedy string) {
	p.Warnings = append(p.Warnings, fault.New(fault.Failed, code, message, remedy))
}

func (p *Pushed) openPull(ctx context.Context, plan PushPlan, options PushOptions) error {
	title, body := plan.describe()
	opened, err := github.OpenPull(ctx, p.Repo, github.NewPull{
		Title: cmp.Or(strings.TrimSpace(options.Title), title), Body: cmp.Or(options.Body, body),
		Head: plan.Branch, Base: options.BaseOf(plan), Draft: options.Draft, Reviewers: options.reviewers(),
	})
	if err != nil {
		return fault.From(err).WithDetails("The commits are on the host, in branch " + plan.Branch + ".")
	}
	p.Pull, p.PullExisted = &opened.Pull, opened.Existed
	if opened.ReviewersFailure != nil {
		p.Warnings = append(p.Warnings, opened.ReviewersFailure)
	}
	return nil
}

// describe words a pull request: as its one commit, or as its first commit over a list of all.
func (p PushPlan) describe() (title, body string) {
	if len(p.own) == 0 {
		return p.Branch, ""
	}
	title = p.own[len(p.own)-1]
	if len(p.own) == 1 {
		return title, p.body
	}
	for _, subject := range slices.Backward(p.own) {
		body += "- " + subject + "\n"
	}
	return title, body
}

func nothingToPush(plan PushPlan) error {
	nothing := fault.New(fault.Conflict, "nothing_to_push", "Sandbox "+plan.sandbox+" has no new commits at its HEAD.", "")
	if len(plan.Uncommitted) == 0 {
		return nothing.WithDetails(plan.LeftOut...)
	}
	nothing.Remedy = "Commit these changes first."
	return nothing.WithDetails(plan.Uncommitted...).WithCommand("pinbox push " + plan.sandbox + ` --commit "MESSAGE"`)
}
